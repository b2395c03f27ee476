#include "runtime/command_buffer.h"

namespace weft {
namespace {

/// How often even short launches are prepared again.
constexpr uint64_t replays_per_refresh = 64;

using SharedTasks = std::vector<std::shared_ptr<const Task>>;

void issue_all(const SharedTasks& tasks, Stream& stream) {
  for (const auto& task : tasks) {
    if (task->issue) task->issue(stream);
    if (!task->run) continue;
    stream.drain();
    task->run();
  }
}

Task joined(SharedTasks list, bool has_streams) {
  Task all;
  for (const auto& task : list) {
    all.placement =
        std::max(all.placement, has_streams && task->run ? Placement::any_thread : task->placement);
    for (const Claim& claim : task->claims)
      if (claim.memory->migrates()) all.claims.push_back(claim);
  }
  const auto tasks = std::make_shared<const SharedTasks>(std::move(list));
  if (has_streams) {
    all.issue = [tasks](Stream& stream) { issue_all(*tasks, stream); };
  } else {
    all.run = [tasks] {
      for (const auto& task : *tasks)
        if (task->run) task->run();
    };
  }
  return all;
}

}  // namespace

size_t CommandBuffer::size() const {
  const std::scoped_lock lock(mutex_);
  return commands_.size();
}

bool CommandBuffer::is_executable() const {
  const std::scoped_lock lock(mutex_);
  return finalized_ && (replay_ || std::ranges::all_of(commands_, [](const Recorded& command) {
                          return command.task != nullptr;
                        }));
}

CommandBuffer::Recorded CommandBuffer::prepared(RecordedLaunch launch) const {
  if (!launch.kernel->has_all_arguments()) return {nullptr, std::move(launch)};
  Launch ready = launch.kernel->prepare(queue_->device(), launch.range);
  return {std::make_shared<const Task>(ready.variant != nullptr ? queue_->device().prepare(std::move(ready))
                                                                : Task{}),
          std::move(launch)};
}

size_t CommandBuffer::append(Recorded command) {
  const std::scoped_lock lock(mutex_);
  require(!finalized_, CL_INVALID_OPERATION, "the command buffer has been finalized");
  commands_.push_back(std::move(command));
  return commands_.size() - 1;
}

size_t CommandBuffer::record(Task task) { return append({std::make_shared<const Task>(std::move(task))}); }

size_t CommandBuffer::record(RecordedLaunch launch) { return append(prepared(std::move(launch))); }

void CommandBuffer::adopt(MutableCommand& command) {
  const std::scoped_lock lock(mutex_);
  handles_.emplace_back(command)->make_findable();
}

void CommandBuffer::finalize() {
  require(!finalized_.exchange(true), CL_INVALID_OPERATION, "the command buffer has been finalized");
}

RecordedLaunch CommandBuffer::launch_at(size_t index) const {
  const std::scoped_lock lock(mutex_);
  return commands_[index].launch.value();
}

void CommandBuffer::update(const std::map<size_t, RecordedLaunch>& launches) {
  std::map<size_t, Recorded> changed;
  for (const auto& [index, launch] : launches) changed[index] = prepared(launch);
  const std::scoped_lock lock(mutex_);
  for (auto& [index, command] : changed) std::swap(commands_[index], command);
  replay_.reset();
}

/// Preparing a launch again is how it gets a hot variant, and how it comes to be known as a short one.
void CommandBuffer::refresh() {
  const bool is_due = ++replays_ % replays_per_refresh == 0;
  if (replay_ && replay_->placement == Placement::at_once && !is_due) return;
  SharedTasks tasks;
  tasks.reserve(commands_.size());
  for (Recorded& command : commands_) {
    require(command.task != nullptr, CL_INVALID_OPERATION, "a recorded kernel lacks an argument");
    if (command.launch && (is_due || command.task->placement != Placement::at_once))
      command = prepared(*command.launch);
    tasks.push_back(command.task);
  }
  replay_ = joined(std::move(tasks), queue_->device().memory() != nullptr);
}

Task CommandBuffer::replay() {
  const std::scoped_lock lock(mutex_);
  require(finalized_, CL_INVALID_OPERATION, "the command buffer has not been finalized");
  refresh();
  return replay_.value();
}

}  // namespace weft

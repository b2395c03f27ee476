#include "runtime/schedule/command_buffer.h"

#include "runtime/programs/nd_range.h"
#include "runtime/programs/variants.h"
#include "support/log.h"

namespace weft {
namespace {

/// How often even short launches are prepared again.
constexpr uint64_t replays_per_refresh = 64;
/// A launch that took less gains nothing from a hot variant.
constexpr double short_launch_nanoseconds = 20'000;
/// Each task that may run inside an enqueue has a small bound on its work. So have this many together.
constexpr ptrdiff_t most_tasks_at_once = 16;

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
  if (std::ranges::count_if(list, [](const auto& task) { return task->run || task->issue; }) >
      most_tasks_at_once)
    all.placement = Placement::any_thread;
  for (const auto& task : list) {
    all.placement =
        std::max(all.placement, has_streams && task->run ? Placement::any_thread : task->placement);
    all.may_block |= task->may_block;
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

/// The tasks as one that the device has captured. It keeps them, and so their code and their memory.
Task captured(SharedTasks list, Device& device) {
  Task all = joined(std::move(list), true);
  try {
    all.issue = [capture = device.capture(all.issue), parts = all.issue](Stream& stream) { capture(stream); };
    all.placement = Placement::at_once;  // It is one call, however many tasks it has.
  } catch (const Error& error) {
    log(LogLevel::info, "replaying commands one by one: ", error.what());
  }
  return all;
}

/// Captures each run of tasks that can be. One task alone is quicker as it is.
SharedTasks with_captures(const SharedTasks& tasks, Device& device) {
  SharedTasks result;
  SharedTasks run;
  const auto end_run = [&] {
    if (run.size() == 1) result.push_back(run.front());
    if (run.size() > 1) result.push_back(std::make_shared<const Task>(captured(run, device)));
    run.clear();
  };
  for (const auto& task : tasks) {
    if (task->can_be_captured) {
      run.push_back(task);
    } else if (task->issue || task->run) {
      end_run();
      result.push_back(task);
    }
  }
  end_run();
  return result;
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
  const Variant* variant = ready.variant;
  Task task = variant != nullptr ? queue_->device().prepare(std::move(ready)) : Task{};
  return {std::make_shared<const Task>(std::move(task)), std::move(launch), variant};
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
  captured_replay_.reset();
}

SharedTasks CommandBuffer::tasks() const {
  SharedTasks tasks;
  tasks.reserve(commands_.size());
  for (const Recorded& command : commands_) tasks.push_back(command.task);
  return tasks;
}

/// Preparing a launch again is how it gets a hot variant, and how it sees what has changed in its context.
bool CommandBuffer::needs_preparing_each_time(const Recorded& command) {
  if (command.variant == nullptr) return false;
  if (command.launch->kernel->depends_on_context()) return true;
  if (command.task->placement == Placement::at_once) return false;
  const std::optional<double> last = command.variant->expected_nanoseconds(item_count(command.launch->range));
  return !last || *last >= short_launch_nanoseconds;
}

void CommandBuffer::refresh(bool even_short_launches) {
  bool has_changing_launch = false;
  for (Recorded& command : commands_) {
    require(command.task != nullptr, CL_INVALID_OPERATION, "a recorded kernel lacks an argument");
    if (!command.launch || !(even_short_launches || needs_preparing_each_time(command))) continue;
    const Recorded old = std::exchange(command, prepared(*command.launch));
    if (command.variant != old.variant || !command.task->has_memory_of(*old.task)) captured_replay_.reset();
    has_changing_launch |= needs_preparing_each_time(command);
  }
  replay_ = joined(tasks(), has_streams());
  has_changing_launch_ = has_changing_launch;
}

Task CommandBuffer::replay() {
  const std::scoped_lock lock(mutex_);
  require(finalized_, CL_INVALID_OPERATION, "the command buffer has not been finalized");
  const bool is_due = ++replays_ % replays_per_refresh == 0;
  const bool is_new = !replay_;
  if (is_due || is_new || has_changing_launch_) refresh(is_due);
  // A capture pays only if it is used again, and its launches cannot be timed.
  if (is_due || is_new || !has_streams()) return replay_.value();
  if (!captured_replay_) captured_replay_ = joined(with_captures(tasks(), queue_->device()), true);
  return *captured_replay_;
}

}  // namespace weft

#include "runtime/schedule/command_buffer.h"

#include "runtime/programs/nd_range.h"
#include "runtime/programs/variants.h"

namespace weft {
namespace {

/// Every launch, however short, is prepared again after this many replays.
constexpr uint64_t replays_per_refresh = 64;
/// A launch shorter than this is not worth preparing again at every replay.
constexpr double short_launch_nanoseconds = 20'000;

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
  ready.is_recorded = true;
  const Variant* variant = ready.variant;
  return {std::make_shared<const Task>(queue_->device().prepare(std::move(ready))), std::move(launch),
          variant};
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

/// Only by being prepared again does a launch get a hot variant, or see changes in its context's allocations.
bool CommandBuffer::needs_preparing_each_time(const Recorded& command) {
  if (command.variant == nullptr) return false;
  if (command.launch->kernel->depends_on_context()) return true;
  if (command.task->placement == Placement::in_enqueue) return false;
  const std::optional<double> last = command.variant->expected_nanoseconds(item_count(command.launch->range));
  return !last || *last >= short_launch_nanoseconds;
}

void CommandBuffer::refresh(bool even_short_launches) {
  bool has_changing_launch = false;
  for (Recorded& command : commands_) {
    require(command.task != nullptr, CL_INVALID_OPERATION,
            "a recorded kernel has an argument that is not set");
    if (!command.launch || !(even_short_launches || needs_preparing_each_time(command))) continue;
    const Recorded old = std::exchange(command, prepared(*command.launch));
    if (command.variant != old.variant || !command.task->has_memory_of(*old.task)) captured_replay_.reset();
    has_changing_launch |= needs_preparing_each_time(command);
  }
  replay_ = join_tasks(tasks(), queue_->device());
  has_changing_launch_ = has_changing_launch;
}

Task CommandBuffer::replay() {
  const std::scoped_lock lock(mutex_);
  require(finalized_, CL_INVALID_OPERATION, "the command buffer has not been finalized");
  const bool is_due = ++replays_ % replays_per_refresh == 0;
  const bool is_new = !replay_;
  if (is_due || is_new || has_changing_launch_) refresh(is_due);
  // The first replay is not captured, since there may be no second. Nor is a periodic one, since captured
  // launches cannot be timed.
  if (is_due || is_new || !queue_->device().has_streams()) return replay_.value();
  if (!captured_replay_) captured_replay_ = join_and_capture_tasks(tasks(), queue_->device());
  return *captured_replay_;
}

}  // namespace weft

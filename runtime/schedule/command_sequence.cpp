#include "runtime/schedule/command_sequence.h"

#include "runtime/programs/nd_range.h"
#include "runtime/programs/variants.h"

namespace weft {
namespace {

/// Every launch, however short, is prepared again after this many replays.
constexpr uint64_t replays_per_refresh = 64;
/// A launch shorter than this is not worth preparing again at every replay.
constexpr double short_launch_nanoseconds = 20'000;

}  // namespace

bool CommandSequence::has_all_arguments() const {
  return replay_ ||
         std::ranges::all_of(commands_, [](const Recorded& command) { return command.task != nullptr; });
}

Recorded Recorded::from(RecordedLaunch launch, Device& device) {
  if (!launch.kernel->has_all_arguments()) return {nullptr, std::move(launch)};
  Launch ready = launch.kernel->prepare(device, launch.range);
  ready.is_recorded = true;
  const Variant* variant = ready.variant;
  return {std::make_shared<const Task>(device.prepare(std::move(ready))), std::move(launch), variant};
}

size_t CommandSequence::append(Recorded command) {
  commands_.push_back(std::move(command));
  return commands_.size() - 1;
}

void CommandSequence::swap(size_t position, Recorded& command) noexcept {
  std::swap(commands_[position], command);
  replay_.reset();
  captured_replay_.reset();
}

SharedTasks CommandSequence::tasks() const {
  SharedTasks tasks;
  tasks.reserve(commands_.size());
  for (const Recorded& command : commands_) tasks.push_back(command.task);
  return tasks;
}

/// Only by being prepared again does a launch get a hot variant, or see changes in its context's allocations.
bool CommandSequence::needs_preparing_each_time(const Recorded& command) {
  if (command.variant == nullptr) return false;
  if (command.launch->kernel->depends_on_context()) return true;
  if (command.task->placement == Placement::in_enqueue) return false;
  const std::optional<double> last = command.variant->expected_nanoseconds(item_count(command.launch->range));
  return !last || *last >= short_launch_nanoseconds;
}

void CommandSequence::refresh(bool even_short_launches) {
  bool has_changing_launch = false;
  for (Recorded& command : commands_) {
    require(command.task != nullptr, CL_INVALID_OPERATION,
            "a recorded kernel has an argument that is not set");
    if (!command.launch || !(even_short_launches || needs_preparing_each_time(command))) continue;
    const Recorded old = std::exchange(command, Recorded::from(*command.launch, *device_));
    if (command.variant != old.variant || !command.task->has_memory_of(*old.task)) captured_replay_.reset();
    has_changing_launch |= needs_preparing_each_time(command);
  }
  replay_ = join_tasks(tasks(), *device_);
  has_changing_launch_ = has_changing_launch;
}

Task CommandSequence::replay() {
  const bool is_due = ++replays_ % replays_per_refresh == 0;
  const bool is_new = !replay_;
  if (is_due || is_new || has_changing_launch_) refresh(is_due);
  // The first replay is not captured, since there may be no second. Nor is a periodic one, since captured
  // launches cannot be timed.
  if (is_due || is_new || !device_->has_streams()) return replay_.value();
  if (!captured_replay_) captured_replay_ = join_and_capture_tasks(tasks(), *device_);
  return *captured_replay_;
}

}  // namespace weft

#pragma once

#include "runtime/programs/kernel.h"
#include "runtime/schedule/task_sequence.h"

namespace weft {

/// A recorded launch, with what is needed to prepare it again. It keeps its memory arguments alive.
struct RecordedLaunch {
  Ref<Kernel> kernel;  ///< A private clone, with the arguments as they were recorded.
  NDRange range;
  std::vector<Ref<Memory>> memory = kernel->memory_arguments();
};

/// A command of a command buffer.
struct Recorded {
  std::shared_ptr<const Task> task;  ///< Null while an argument is not set.
  std::optional<RecordedLaunch> launch = {};
  const Variant* variant = nullptr;

  static Recorded from(Task task) { return {std::make_shared<const Task>(std::move(task))}; }
  static Recorded from(RecordedLaunch launch, Device& device);
};

/// Recorded commands for one device, which are replayed in order as one task. Not thread-safe.
class CommandSequence {
 public:
  explicit CommandSequence(Device& device) : device_(&device) {}

  /// Returns the command's position.
  size_t append(Recorded command);
  const Recorded& at(size_t position) const { return commands_[position]; }
  /// Replays that are already enqueued are not affected.
  void swap(size_t position, Recorded& command) noexcept;
  bool has_all_arguments() const;

  Task replay();

 private:
  SharedTasks tasks() const;
  static bool needs_preparing_each_time(const Recorded& command);
  /// Prepares launches again, and rebuilds `replay_`.
  void refresh(bool even_short_launches);

  Device* device_;
  std::vector<Recorded> commands_;
  std::optional<Task> replay_;
  std::optional<Task> captured_replay_;  ///< Like `replay_`, with as much as possible captured by the device.
  uint64_t replays_ = 0;
  bool has_changing_launch_ = false;  ///< needs_preparing_each_time holds for some command.
};

}  // namespace weft

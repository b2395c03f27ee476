// cl_khr_command_buffer: commands that are recorded once, and then enqueued many times as one command.
#pragma once

#include "runtime/programs/kernel.h"
#include "runtime/schedule/queue.h"
#include "runtime/schedule/task_sequence.h"

namespace weft {

class CommandBuffer;

/// A recorded launch, with what is needed to prepare it again. It keeps its memory arguments alive.
struct RecordedLaunch {
  Ref<Kernel> kernel;  ///< A private clone, with the arguments as they were recorded.
  NDRange range;
  std::vector<Ref<Memory>> memory = kernel->memory_arguments();
};

/// A cl_mutable_command_khr: the handle through which the application updates a recorded launch.
class MutableCommand : public Object {
 public:
  static constexpr ObjectKind object_kind = ObjectKind::mutable_command;

  MutableCommand(CommandBuffer& buffer, size_t index, Kernel& kernel, cl_bitfield fields,
                 std::vector<cl_properties> properties)
      : Object(object_kind),
        buffer(buffer),
        index(index),
        kernel(kernel),
        fields(fields),
        properties(std::move(properties)) {}

  CommandBuffer& buffer;
  const size_t index;
  const Ref<Kernel> kernel;  ///< The application's kernel, not the clone.
  const cl_bitfield fields;  ///< The CL_MUTABLE_DISPATCH_* fields that may be updated.
  const std::vector<cl_properties> properties;
};

/// A sync point can only refer to an earlier command, so running the commands in order satisfies every wait
/// list.
class CommandBuffer : public Object {
 public:
  static constexpr ObjectKind object_kind = ObjectKind::command_buffer;

  CommandBuffer(Queue& queue, cl_bitfield flags, std::vector<cl_properties> properties)
      : Object(object_kind), queue_(queue), flags_(flags), properties_(std::move(properties)) {}

  Queue& queue() const { return *queue_; }
  Context& context() const { return queue_->context(); }
  cl_bitfield flags() const { return flags_; }
  const std::vector<cl_properties>& properties() const { return properties_; }

  size_t size() const;
  bool is_finalized() const { return finalized_; }
  /// True if the buffer is finalized and every recorded kernel has all its arguments.
  bool is_executable() const;

  // Each returns the command's index, and throws if the buffer has been finalized.
  size_t record(Task task);
  size_t record(RecordedLaunch launch);
  /// Keeps a mutable command alive as long as the buffer, and makes its handle valid.
  void adopt(MutableCommand& command);
  void finalize();

  RecordedLaunch launch_at(size_t index) const;
  /// Replaces the launches at these indices. If it throws, none is replaced. Replays that are already
  /// enqueued are not affected.
  void update(const std::map<size_t, RecordedLaunch>& launches);

  /// A task that runs all the commands.
  Task replay();

 private:
  struct Recorded {
    std::shared_ptr<const Task> task;  ///< Null while an argument is not set.
    std::optional<RecordedLaunch> launch = {};
    const Variant* variant = nullptr;
  };

  Recorded prepared(RecordedLaunch launch) const;
  size_t append(Recorded command);
  SharedTasks tasks() const;
  static bool needs_preparing_each_time(const Recorded& command);
  /// Prepares launches again, and rebuilds `replay_`.
  void refresh(bool even_short_launches);

  Ref<Queue> queue_;
  cl_bitfield flags_;
  std::vector<cl_properties> properties_;
  std::atomic<bool> finalized_ = false;

  mutable std::mutex
      mutex_;  ///< Guards the members below. It is held while launches are prepared, and so is locked first.
  std::vector<Recorded> commands_;
  std::vector<Ref<MutableCommand>> handles_;
  std::optional<Task> replay_;
  std::optional<Task> captured_replay_;  ///< Like `replay_`, with as much as possible captured by the device.
  uint64_t replays_ = 0;
  bool has_changing_launch_ = false;  ///< needs_preparing_each_time holds for some command.
};

}  // namespace weft

// cl_khr_command_buffer: commands that are recorded once, and then enqueued many times.
#pragma once

#include "runtime/schedule/command_parts.h"
#include "runtime/schedule/command_sequence.h"

namespace weft {

class CommandBuffer;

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

/// A sync point can only refer to an earlier command, so running a queue's commands in order satisfies every
/// wait list within that queue. They are cut into *parts* only where queues wait for each other.
class CommandBuffer : public Object {
 public:
  static constexpr ObjectKind object_kind = ObjectKind::command_buffer;

  CommandBuffer(std::vector<Ref<Queue>> queues, cl_bitfield flags, std::vector<cl_properties> properties);

  const std::vector<Ref<Queue>>& queues() const { return queues_; }
  Context& context() const { return queues_.front()->context(); }
  cl_bitfield flags() const { return flags_; }
  const std::vector<cl_properties>& properties() const { return properties_; }

  size_t size() const;
  bool is_finalized() const { return finalized_; }
  /// True if the buffer is finalized and every recorded kernel has all its arguments.
  bool is_executable() const;

  /// Returns the command's index. `queue` is an index into queues(), and `waits` has commands' indices.
  /// Throws if the buffer has been finalized.
  size_t record(Recorded command, size_t queue, std::span<const size_t> waits);
  /// Keeps a mutable command alive as long as the buffer, and makes its handle valid.
  void adopt(MutableCommand& command);
  void finalize();

  Queue& queue_at(size_t index) const;
  RecordedLaunch launch_at(size_t index) const;
  /// Replaces the launches at these indices. If it throws, none is replaced. Replays that are already
  /// enqueued are not affected.
  void update(const std::map<size_t, RecordedLaunch>& launches);

  /// For a buffer with one queue: a task that runs all the commands.
  Task replay();
  /// For any buffer. `queues` stand for those that it was created with.
  std::vector<CommandPart> replay_on(std::span<const Ref<Queue>> queues);

 private:
  struct Part {
    size_t queue;
    std::vector<size_t> earlier;  ///< The parts that it waits for.
    CommandSequence commands;
    bool is_awaited = false;  ///< By another queue, which must not wait for later commands too.
  };
  struct Place {
    size_t part;
    size_t position;
  };

  void check_finalized() const;

  std::vector<Ref<Queue>> queues_;
  cl_bitfield flags_;
  std::vector<cl_properties> properties_;
  std::atomic<bool> finalized_ = false;

  /// Guards the members below. It is held while launches are prepared, and so is locked first.
  mutable std::mutex mutex_;
  std::vector<Part> parts_;
  std::vector<size_t> last_parts_;  ///< For each queue.
  std::vector<Place> places_;       ///< For each command.
  std::vector<Ref<MutableCommand>> handles_;
};

}  // namespace weft

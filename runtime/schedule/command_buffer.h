// Commands that are recorded once and enqueued many times, as one.
#pragma once

#include "runtime/programs/kernel.h"
#include "runtime/schedule/queue.h"

namespace weft {

class CommandBuffer;

using SharedTasks = std::vector<std::shared_ptr<const Task>>;

/// A launch that can be prepared again. It keeps its arguments alive.
struct RecordedLaunch {
  Ref<Kernel> kernel;  ///< A clone that nothing else has.
  NDRange range;
  std::vector<Ref<Memory>> memory = kernel->memory_arguments();
};

/// The application's handle to a launch that it may change.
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
  const Ref<Kernel> kernel;  ///< The application's.
  const cl_bitfield fields;  ///< Those that may change.
  const std::vector<cl_properties> properties;
};

/// A command can wait only for earlier ones, so running them in order satisfies every wait.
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
  /// Finalized, and with every argument set.
  bool is_executable() const;

  // Each returns the command's index, and throws once the buffer is finalized.
  size_t record(Task task);
  size_t record(RecordedLaunch launch);
  /// Keeps it alive, and makes its handle valid.
  void adopt(MutableCommand& command);
  void finalize();

  RecordedLaunch launch_at(size_t index) const;
  /// Changes all or, if it throws, none. What has been enqueued stays as it was.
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
  bool has_streams() const { return queue_->device().memory() != nullptr; }
  SharedTasks tasks() const;
  static bool needs_preparing_each_time(const Recorded& command);
  void refresh(bool even_short_launches);

  Ref<Queue> queue_;
  cl_bitfield flags_;
  std::vector<cl_properties> properties_;
  std::atomic<bool> finalized_ = false;

  mutable std::mutex mutex_;  ///< Guards all below.
  std::vector<Recorded> commands_;
  std::vector<Ref<MutableCommand>> handles_;
  std::optional<Task> replay_;
  std::optional<Task> captured_replay_;  ///< The same, with as much as the device could capture.
  uint64_t replays_ = 0;
  bool has_changing_launch_ = false;  ///< Some command needs preparing each time.
};

}  // namespace weft

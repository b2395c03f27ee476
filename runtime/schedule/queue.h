#pragma once

#include <map>

#include "runtime/device/device.h"
#include "runtime/schedule/in_flight.h"
#include "runtime/schedule/ready_list.h"
#include "runtime/schedule/thread_pool.h"
#include "runtime/schedule/unreported_failure.h"
#include "support/fork.h"

namespace weft {

struct Command {
  cl_command_type type;
  Task task = {};
  std::span<const Ref<Event>> waits;
  bool blocking = false;      ///< The caller is about to wait for it.
  bool observed = false;      ///< The application asked for its event.
  bool spans_queues = false;  ///< See Event::spans_queues.
};

/// A command queue. It adds commands to the event graph, and runs each when it is ready: on the thread that
/// enqueues it or waits for it, or else on the thread pool that all queues share. On a device with streams,
/// running a command only issues it.
class Queue : public Object {
 public:
  static constexpr ObjectKind object_kind = ObjectKind::queue;

  Queue(Context& context, Device& device, cl_command_queue_properties flags,
        std::vector<cl_queue_properties> properties);

  Context& context() const { return *context_; }
  Device& device() const { return *device_; }
  cl_command_queue_properties flags() const { return flags_.load(std::memory_order_relaxed); }
  /// True for an on-device queue, which is only a handle to pass to kernels. See child_commands.h.
  bool is_on_device() const { return (flags() & CL_QUEUE_ON_DEVICE) != 0; }
  /// The property list that the application passed, for CL_QUEUE_PROPERTIES_ARRAY.
  const std::vector<cl_queue_properties>& properties() const { return properties_; }

  /// Returns the command's event. It may be null for a command that is neither blocking nor observed.
  Ref<Event> enqueue(Command command);
  /// Implements clFlush. Every ready command runs anyway, but a stream may hold a batch back.
  void flush();
  /// Implements clFinish: waits for the commands enqueued so far and for their callbacks. Then throws the
  /// UnreportedFailure of one of those commands, if there is one.
  void finish();
  /// Implements clSetCommandQueueProperty, and returns the previous flags. Before the execution order
  /// changes, it waits for the commands enqueued so far.
  cl_command_queue_properties set_flags(cl_command_queue_properties chosen, bool enable);
  void list_unfinished(std::vector<Ref<Event>>& events);

 private:
  friend class Event;
  friend class InFlight;

  /// The commands that are ready, which the thread pool runs one at a time. It is a separate object so that
  /// the pool can keep it alive without keeping the queue alive.
  struct Backlog {
    ForkSafeMutex mutex;  ///< Guards `ready` and `submitted_in`. No other lock is taken while it is held.
    ReadyList ready;
    /// The fork_generation() in which `job` was submitted, or empty if it is not submitted. A forked child
    /// has a new pool, and must submit it again.
    std::optional<uint32_t> submitted_in;
    thread_pool::Job job{[this] { return run_next(/*borrowed=*/false); }};

    /// Runs the first command, and returns true if another is ready. `borrowed` means that this is an
    /// application's thread, on which a command that needs a large stack fails.
    bool run_next(bool borrowed);
  };

  ~Queue() override;

  bool is_in_order() const { return (flags() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0; }
  bool is_profiled() const { return (flags() & CL_QUEUE_PROFILING_ENABLE) != 0; }
  bool needs_no_event(const Command& command) const;
  // The two ways to run a launch without an event. Each returns false and does nothing if the queue's state
  // does not allow it.
  bool join_last(Command& command);
  bool run_alone(const Task& task);
  /// Records the exception that one of those two has caught as the queue's UnreportedFailure, and unlocks the
  /// queue.
  void fail_without_event(std::unique_lock<std::mutex>& lock);
  void add_to_graph(Event& event, const Command& command);
  void make_ready(Event& event);
  /// Runs one ready command that `goal` depends on, or waits for such commands in the stream. Returns false
  /// if there is none.
  bool help_with(Event& goal);
  Ref<Event> take_ready_for(Event& goal);
  void retire(const Event& event);
  /// Returns the position of the last command that it waited for.
  uint64_t wait_for_enqueued();

  Ref<Context> context_;
  Ref<Device> device_;
  std::atomic<cl_command_queue_properties> flags_;
  std::vector<cl_queue_properties> properties_;
  std::shared_ptr<Backlog> backlog_ = std::make_shared<Backlog>();
  std::shared_ptr<InFlight> in_flight_;  ///< Null if the device has no streams.
  UnreportedFailure failure_;

  std::mutex mutex_;  ///< Guards the members below. event.h has the lock order.
  std::condition_variable retired_;
  std::map<uint64_t, Ref<Event>> unfinished_;  ///< By position in the queue.
  uint64_t enqueued_ = 0;                      ///< The position of the last command.
  uint64_t barrier_ = 0;  ///< The position of the last command that every later one must wait for.
  /// The position of the last marker or barrier without a wait list, which waits for every earlier command.
  uint64_t join_ = 0;
};

}  // namespace weft

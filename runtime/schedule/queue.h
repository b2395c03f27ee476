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
  Task task;
  std::span<const Ref<Event>> waits;
  bool blocking = false;  ///< The caller is about to wait for it.
  bool observed = false;  ///< The application gets its event.
};

/// Adds commands to the event graph, and runs them when they are ready: on the thread that enqueues them or
/// waits for them, or else on a thread of the pool that all queues share. On a device with streams, running a
/// command only issues it.
class Queue : public Object {
 public:
  static constexpr ObjectKind object_kind = ObjectKind::queue;

  Queue(Context& context, Device& device, cl_command_queue_properties flags,
        std::vector<cl_queue_properties> properties);

  Context& context() const { return *context_; }
  Device& device() const { return *device_; }
  cl_command_queue_properties flags() const { return flags_; }
  /// Such a queue is only a handle to give to kernels. See child_commands.h.
  bool is_on_device() const { return (flags_ & CL_QUEUE_ON_DEVICE) != 0; }
  /// As the application gave them.
  const std::vector<cl_queue_properties>& properties() const { return properties_; }

  /// May return no event for a command that is neither blocking nor observed.
  Ref<Event> enqueue(Command command);
  /// Waits for all that has been enqueued so far, and for its callbacks. Then throws if one of those
  /// commands has an UnreportedFailure.
  void finish();
  void list_unfinished(std::vector<Ref<Event>>& events);

 private:
  friend class Event;

  /// The ready commands, which the thread pool runs one at a time. The pool keeps this alive, not the queue.
  struct Backlog {
    ForkSafeMutex mutex;  ///< Guards `ready` and `submitted_in`. No other lock is taken under it.
    ReadyList ready;
    /// Set while the pool has the job: the fork generation, since a forked child has a new pool.
    std::optional<uint32_t> submitted_in;
    thread_pool::Job job{[this] { return run_next(/*borrowed=*/false); }};

    /// Runs the first command, and returns true if another is ready. On a thread that is `borrowed` from the
    /// application, a command that needs a large stack fails.
    bool run_next(bool borrowed);
  };

  ~Queue() override;

  bool is_in_order() const { return (flags_ & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0; }
  bool is_profiled() const;
  bool needs_no_event(const Command& command) const;
  // Each returns false, and does nothing, if the queue's state rules it out.
  bool join_last(Command& command);
  bool run_alone(const Task& task);
  /// In a handler, after one of those has thrown. It unlocks the queue.
  void fail_without_event(std::unique_lock<std::mutex>& lock);
  void add_to_graph(Event& event, const Command& command);
  void make_ready(Event& event);
  /// Runs one ready command that `goal` cannot end without, or waits for such commands in the stream. Returns
  /// false if there is none.
  bool help_with(Event& goal);
  Ref<Event> take_ready_for(Event& goal);
  void retire(const Event& event);
  /// Returns the place of the last command that it has waited for.
  uint64_t wait_for_enqueued();

  Ref<Context> context_;
  Ref<Device> device_;
  cl_command_queue_properties flags_;
  std::vector<cl_queue_properties> properties_;
  std::shared_ptr<Backlog> backlog_ = std::make_shared<Backlog>();
  std::shared_ptr<InFlight> in_flight_;  ///< Null if the device has no streams.
  UnreportedFailure failure_;

  std::mutex mutex_;  ///< Guards all below. It is locked before an event's or the stream's.
  std::condition_variable retired_;
  std::map<uint64_t, Ref<Event>> unfinished_;  ///< By their places in the queue.
  uint64_t enqueued_ = 0;
  uint64_t barrier_ = 0;  ///< The place of the last command that all later ones come after.
  uint64_t join_ =
      0;  ///< Of the last marker or barrier that comes after all earlier ones: it has no wait list.
};

}  // namespace weft

#pragma once

#include <condition_variable>
#include <list>

#include "runtime/device/operations.h"

namespace weft {

class Queue;

/// A node of the event graph: a command and its status, or a user event. Changing the status never allocates,
/// because there is often no caller to report a failure to.
///
/// Lock order: QueueList, Queue, Event, InFlight, thread pool. No thread holds two events' mutexes, and none
/// of these is held while the application is called back.
class Event : public Object {
 public:
  static constexpr ObjectKind object_kind = ObjectKind::event;
  using Callback = std::function<void(cl_int status)>;

  /// Profiling times, in nanoseconds. They are only set on a queue that profiles.
  struct Times {
    uint64_t queued = 0;
    uint64_t submitted = 0;
    uint64_t started = 0;
    uint64_t ended = 0;
  };

  /// A user event.
  explicit Event(Context& context);
  /// A command. `observed` is true if the application gets a handle to the event.
  Event(Queue& queue, cl_command_type type, Task task, bool observed);

  Context& context() const { return *context_; }
  /// Null for a user event.
  Queue* queue() const;
  /// True if the command only stands for the parts that it waits for. See command_parts.h.
  bool spans_queues() const { return spans_queues_; }
  cl_command_type type() const { return type_; }
  cl_int status() const { return status_; }
  bool has_ended() const { return status_ <= CL_COMPLETE; }
  /// True if the queue had CL_QUEUE_PROFILING_ENABLE when the command was enqueued.
  bool reports_times() const { return reports_times_; }
  /// Complete only once the event has ended.
  const Times& times() const { return times_; }

  /// Returns the status for a query by the application. A command in a stream is then ended as soon as the
  /// device has finished it, and a failure that this returns counts as reported.
  cl_int observe();
  /// Calls `callback` when the event reaches this status or fails. If it already has, the call is made at
  /// once.
  void when(cl_int status, Callback callback);
  /// Blocks until the event ends, and returns its final status. Meanwhile this thread runs the ready commands
  /// that the event depends on, where it can.
  cl_int wait();
  /// For an API call that has waited for this event. Throws the queue's UnreportedFailure, if it is from this
  /// command or an earlier one.
  void raise_unreported_failure() const;
  /// Implements clSetUserEventStatus. Returns false if the status has already been set.
  bool set_user_status(cl_int status);

  /// Whether this thread is inside an event's callback.
  static bool in_callback();

 private:
  friend class InFlight;
  friend class Queue;
  friend class ReadyList;
  class CallbackStack;

  struct Dependant {
    Ref<Event> event;
    /// True if it has this event in its wait list, and false if it only follows it in a queue.
    bool inherits_failure = false;
    /// It is no longer blocked by this event, and waits for it only in order to end later.
    bool only_ends_later = false;
  };

  struct PendingCallback {
    Callback callback;
    cl_int status;          ///< The status to wait for, and then the one to pass to the callback.
    Ref<Event> event = {};  ///< Set when the callback is due, to keep the event alive during the call.
  };

  /// Bits of `failure_flags_`. When exactly the first two are set, the application can no longer learn of the
  /// failure from this event, so the queue reports it.
  enum FailureFlag : uint8_t {
    failed_running = 1,  ///< The command itself failed, not an event in its wait list.
    no_handle = 2,       ///< The application never had the event, or has released it.
    status_seen = 4,     ///< The application has read the final status, or a callback will get it.
  };

  /// True if the device itself keeps the commands in order. This one then need only wait until the earlier
  /// one has been issued, not until it has ended.
  bool follows_on_device(const Event& earlier) const;
  void depend_on(Event& earlier, bool inherit_failure);
  /// Counts down `blockers_`. Returns true if the command is now ready.
  bool unblock() { return --blockers_ == 0; }
  void run();
  void issue();
  /// Migrates the task's memory and calls `work`, unless the command must fail. Returns the command's final
  /// status.
  template <class Work>
  cl_int attempt(const Work& work);
  /// Logs a failure, and makes sure that the application learns of it, from this event or else from the
  /// queue.
  void record_failure(const Failure& failure) noexcept;
  void report_through_queue(const Failure& failure) const noexcept;
  void set_failure_flag(FailureFlag fact) noexcept;
  void on_application_release() noexcept override { set_failure_flag(no_handle); }
  void add_to_trace(cl_int status) const noexcept;
  void end(cl_int status);
  /// Sets the status. Wakes waiters and releases dependants if it is final, and calls the callbacks that are
  /// due.
  void advance(cl_int status);
  static void release(const std::list<Dependant>& dependants, cl_int status);
  /// Once this command is in the stream, releases the dependants that follow it on the device.
  void release_followers(uint64_t ticket, cl_int status);
  /// Has the command ended as soon as the device finishes it. `mutex_` must be held.
  void mark_awaited();

  Ref<Context> context_;
  Ref<Queue> queue_;
  cl_command_type type_;
  Task task_;
  bool reports_times_ = false;
  bool profiled_ = false;  ///< `times_` is kept, for the application or for the trace.
  bool streamed_ = false;  ///< The command goes into its queue's stream.
  bool observed_ = false;
  bool spans_queues_ = false;
  std::atomic<uint8_t> failure_flags_ = 0;
  std::unique_ptr<Error> failure_;  ///< Set before `failed_running` is.
  Times times_;
  uint64_t sequence_ = 0;                ///< The command's position in its queue, from 1.
  std::atomic<size_t> blockers_ = 1;     ///< Unfinished dependencies, plus one until the enqueue is done.
  std::atomic<bool> must_fail_ = false;  ///< An event in its wait list has failed, or it could not be issued.
  std::atomic<uint64_t> ticket_ = 0;     ///< See InFlight. Zero until the command has been issued.
  std::atomic<cl_int> status_;
  /// The commands of other queues that it follows on the device. InFlight takes them when it is issued.
  std::vector<Ref<Event>> in_other_streams_;
  // The event's links in its queue's ReadyList.
  Ref<Event> next_ready_;
  Ref<Event>* ready_link_ = nullptr;  ///< The link that points here. Null if it is not in the list.

  std::mutex mutex_;  ///< Guards the members below, and changes of `status_` and `ticket_`.
  std::condition_variable ended_;
  bool is_awaited_ = false;
  std::list<Dependant> dependants_;
  std::list<PendingCallback> callbacks_;
};

}  // namespace weft

#pragma once

#include <condition_variable>
#include <list>

#include "runtime/device/operations.h"

namespace weft {

class Queue;

/// A node of the event graph: a command and its state, or a user event. Going from one state to the next
/// needs no memory, since there would be nobody to tell of a lack.
class Event : public Object {
 public:
  static constexpr ObjectKind object_kind = ObjectKind::event;
  using Callback = std::function<void(cl_int status)>;

  /// In nanoseconds, on a queue that profiles.
  struct Times {
    uint64_t queued = 0;
    uint64_t submitted = 0;
    uint64_t started = 0;
    uint64_t ended = 0;
  };

  explicit Event(Context& context);
  /// `observed` says that the application gets a handle to it.
  Event(Queue& queue, cl_command_type type, Task task, bool observed);

  Context& context() const { return *context_; }
  /// Null for a user event.
  Queue* queue() const;
  cl_command_type type() const { return type_; }
  cl_int status() const { return status_; }
  bool has_ended() const { return status_ <= CL_COMPLETE; }
  /// Whole only when the event has ended.
  const Times& times() const { return times_; }

  /// The status, for the application. A command in a stream then ends as soon as it can, and a failure counts
  /// as reported.
  cl_int observe();
  /// Calls back once the event has reached a status or failed, which may be now.
  void when(cl_int status, Callback callback);
  /// Returns the final status. Meanwhile the thread runs the commands that it waits for, where it can.
  cl_int wait();
  /// For a call that has waited for this event. Throws if the command, or an earlier one in its queue, has an
  /// UnreportedFailure.
  void raise_unreported_failure() const;
  /// Ends a user event. Returns false if that was done before.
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
    bool inherits_failure;  ///< It named this event in its wait list, and does not merely come after it.
  };

  struct Notice {
    Callback callback;
    cl_int status;          ///< The one that it is to hear of.
    Ref<Event> event = {};  ///< Kept alive once it is due.
  };

  /// Bits of `knowledge_`. A failure is the queue's to report once exactly the first two are set.
  enum Knowledge : uint8_t {
    failed_running = 1,  ///< And not because of its wait list.
    no_handle = 2,       ///< The application never had the event, or has released it.
    status_seen = 4,     ///< The application has seen the final status, or a callback will.
  };

  /// Whether both go into one stream, where this need wait only until the earlier one is in it.
  bool follows_in_stream(const Event& earlier) const {
    return streamed_ && earlier.streamed_ && queue_ == earlier.queue_;
  }
  void come_after(Event& earlier, bool inherit_failure);
  /// Takes away one reason to wait. Returns whether it was the last.
  bool unblock() { return --blockers_ == 0; }
  void run();
  void issue();
  /// Acquires the task's memory and does some work. Returns the status that the command is to end with.
  template <class Work>
  cl_int attempt(const Work& work);
  /// Sees to it that the application hears of a failure, through the event or else from the queue.
  void record_failure(const Failure& failure) noexcept;
  void leave_to_queue(const Failure& failure) const noexcept;
  void learn(Knowledge fact) noexcept;
  void on_application_release() noexcept override { learn(no_handle); }
  void add_to_trace() const noexcept;
  void end(cl_int status);
  void advance(cl_int status);
  static void release(const std::list<Dependant>& dependants, cl_int status);
  void release_followers(uint64_t ticket, cl_int status);
  void expect_while_locked();

  Ref<Context> context_;
  Ref<Queue> queue_;
  cl_command_type type_;
  Task task_;
  bool profiled_ = false;
  bool streamed_ = false;
  bool observed_ = false;
  std::atomic<uint8_t> knowledge_ = 0;
  std::unique_ptr<Error> failure_;  ///< Set before `failed_running` is.
  Times times_;
  uint64_t sequence_ = 0;             ///< Its place in its queue.
  std::atomic<size_t> blockers_ = 1;  ///< The events that it waits for, and the thread that is enqueueing it.
  std::atomic<bool> doomed_ = false;  ///< An event in its wait list has failed, or it could not be issued.
  std::atomic<uint64_t> ticket_ = 0;  ///< Its place in its stream, once it is there.
  std::atomic<cl_int> status_;
  // Links of the queue's ReadyList.
  Ref<Event> next_ready_;
  Ref<Event>* ready_link_ = nullptr;  ///< The link that points here. Null if it is not in the list.

  std::mutex mutex_;
  std::condition_variable ended_;
  bool expected_ = false;
  std::list<Dependant> dependants_;
  std::list<Notice> notices_;
};

}  // namespace weft

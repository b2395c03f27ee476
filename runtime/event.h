#pragma once

#include <condition_variable>

#include "runtime/operations.h"

namespace weft {

class Queue;

/// A node of the event graph: a command and its state, or a user event.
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
  Event(Queue& queue, cl_command_type type, Task task);

  Context& context() const { return *context_; }
  /// Null for a user event.
  Queue* queue() const;
  cl_command_type type() const { return type_; }
  cl_int status() const { return status_; }
  bool has_ended() const { return status_ <= CL_COMPLETE; }
  /// Whole only when the event has ended.
  const Times& times() const { return times_; }

  /// Calls back once the event has reached a status or failed, which may be now.
  void when(cl_int status, Callback callback);
  /// Returns the final status. Meanwhile the thread runs the commands that it waits for, where it can.
  cl_int wait();
  /// Ends a user event. Returns false if that was done before.
  bool set_user_status(cl_int status);

  /// Whether this thread is inside an event's callback.
  static bool in_callback();

 private:
  friend class Queue;

  struct Dependant {
    Ref<Event> event;
    bool inherits_failure;  ///< It named this event in its wait list, and does not merely come after it.
  };

  void come_after(Event& earlier, bool inherit_failure);
  /// Takes away one reason to wait. Returns whether it was the last.
  bool unblock() { return --blockers_ == 0; }
  void run();
  cl_int run_task();
  void advance(cl_int status);

  Ref<Context> context_;
  Ref<Queue> queue_;
  cl_command_type type_;
  Task task_;
  bool profiled_ = false;
  Times times_;
  uint64_t sequence_ = 0;             ///< Its place in its queue.
  std::atomic<size_t> blockers_ = 1;  ///< The events that it waits for, and the thread that is enqueueing it.
  std::atomic<bool> doomed_ = false;  ///< An event in its wait list has failed.
  std::atomic<cl_int> status_;

  std::mutex mutex_;
  std::condition_variable ended_;
  std::vector<Dependant> dependants_;
  std::vector<std::pair<cl_int, Callback>> callbacks_;
};

}  // namespace weft

#include "runtime/schedule/event.h"

#include <algorithm>

#include "runtime/schedule/queue.h"
#include "runtime/schedule/trace.h"
#include "support/fork.h"
#include "support/threads.h"

namespace weft {
namespace {

template <class T, class Predicate>
std::list<T> take_if(std::list<T>& items, const Predicate& is_wanted) {
  std::list<T> taken;
  for (auto next = items.begin(); next != items.end();)
    if (const auto item = next++; is_wanted(*item)) taken.splice(taken.end(), items, item);
  return taken;
}

}  // namespace

/// Limits the nesting of event callbacks on one thread. A callback may enqueue a command that ends at once
/// and calls back too, and so on without end. Past `max_depth`, such callbacks are deferred until the
/// outermost one returns.
class Event::CallbackStack {
 public:
  static bool is_active() { return current != nullptr; }

  /// Each callback is passed the status that it was registered for, or the error if the event has failed.
  static void call(Event& event, std::list<PendingCallback> due, cl_int status) {
    for (PendingCallback& pending : due) {
      pending.event = event;
      if (status < 0) pending.status = status;
    }
    if (current != nullptr) return current->nest(std::move(due));
    const thread_pool::MayBlock in_application;
    CallbackStack stack;
    for (stack.nest(std::move(due)); !stack.deferred_.empty();)
      stack.nest(std::exchange(stack.deferred_, {}));
  }

 private:
  CallbackStack() { current = this; }
  ~CallbackStack() { current = nullptr; }

  void nest(std::list<PendingCallback> due) {
    if (depth_ == max_depth) return deferred_.splice(deferred_.end(), due);
    ++depth_;
    for (; !due.empty(); due.pop_front()) call_back([&] { due.front().callback(due.front().status); });
    --depth_;
  }

  static constexpr int max_depth = 16;
  static inline thread_local CallbackStack* current = nullptr;
  int depth_ = 0;
  std::list<PendingCallback> deferred_;
};

Event::Event(Context& context)
    : Object(object_kind), context_(context), type_(CL_COMMAND_USER), status_(CL_SUBMITTED) {}

Event::Event(Queue& queue, cl_command_type type, Task task, bool observed)
    : Object(object_kind),
      context_(queue.context()),
      queue_(queue),
      type_(type),
      task_(std::move(task)),
      reports_times_(queue.is_profiled()),
      profiled_(reports_times_ || is_tracing()),
      streamed_(queue.in_flight_ && !task_.run),
      observed_(observed),
      status_(CL_QUEUED) {
  if (profiled_) times_.queued = now();
}

Queue* Event::queue() const { return queue_.get(); }

bool Event::in_callback() { return CallbackStack::is_active(); }

cl_int Event::observe() {
  if (streamed_ && !has_ended()) {
    const std::scoped_lock lock(mutex_);
    mark_awaited();
  }
  const cl_int status = status_;
  if (status < 0) set_failure_flag(status_seen);
  return status;
}

void Event::mark_awaited() {
  is_awaited_ = true;
  if (ticket_ != 0) queue_->in_flight_->expedite(ticket_);
}

void Event::when(cl_int status, Callback callback) {
  std::list<PendingCallback> pending;
  pending.push_back({std::move(callback), status});
  if (status == CL_COMPLETE || has_ended()) set_failure_flag(status_seen);
  {
    const std::scoped_lock lock(mutex_);
    if (status_ > status) {
      callbacks_.splice(callbacks_.end(), pending);
      return mark_awaited();
    }
  }
  CallbackStack::call(*this, std::move(pending), status_);
}

cl_int Event::wait() {
  if (has_ended()) return status_;
  const Ref<Event> self(this);  // A callback may release the application's reference.
  while (!has_ended() && queue_ && queue_->help_with(*this)) {
  }
  std::unique_lock lock(mutex_);
  if (!has_ended()) mark_awaited();
  ended_.wait(lock, [&] { return has_ended(); });
  return status_;
}

void Event::raise_unreported_failure() const {
  if (queue_) queue_->failure_.raise_up_to(sequence_);
}

void Event::record_failure(const Failure& failure) noexcept {
  try {
    failure_ = std::make_unique<Error>(failure.code, failure.reason);
    set_failure_flag(failed_running);
  } catch (const std::bad_alloc&) {
    report_through_queue(failure);
  }
  report(context_.get(), "a command failed", failure.reason);
}

void Event::report_through_queue(const Failure& failure) const noexcept {
  queue_->failure_.keep(sequence_, failure);
}

void Event::set_failure_flag(FailureFlag fact) noexcept {
  const uint8_t before = failure_flags_.fetch_or(fact);
  if ((before & fact) == 0 && (before | fact) == (failed_running | no_handle))
    report_through_queue({failure_->code, failure_->what()});
}

bool Event::set_user_status(cl_int status) {
  if (blockers_.exchange(0) == 0) return false;
  const Ref<Event> self(this);
  advance(status);
  return true;
}

bool Event::follows_on_device(const Event& earlier) const {
  if (!streamed_ || !earlier.streamed_) return false;
  if (queue_ == earlier.queue_) return true;
  // The times of two streams agree only roughly, so a profiled command could seem to start too early. In an
  // out-of-order queue, the wait would hold up independent commands.
  return &queue_->device() == &earlier.queue_->device() && !profiled_ && queue_->is_in_order();
}

void Event::depend_on(Event& earlier, bool inherit_failure) {
  const std::scoped_lock lock(earlier.mutex_);
  const bool is_on_device = follows_on_device(earlier);
  if (is_on_device && queue_ != earlier.queue_ && !earlier.has_ended()) {
    in_other_streams_.emplace_back(earlier);
    earlier.dependants_.push_back({.event = this, .only_ends_later = true});
  }
  if (earlier.has_ended() || (is_on_device && earlier.ticket_ != 0)) {
    if (inherit_failure && (earlier.status_ < 0 || earlier.must_fail_)) must_fail_ = true;
    return;
  }
  earlier.dependants_.push_back({this, inherit_failure});
  ++blockers_;
  if (!is_on_device) earlier.mark_awaited();
}

template <class Work>
cl_int Event::attempt(const Work& work) {
  if (must_fail_) return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
  try {
    task_.acquire_memory();
    work();
    return CL_COMPLETE;
  } catch (...) {
    const Failure failure = current_failure();
    record_failure(failure);
    return failure.code;
  }
}

void Event::run() {
  if (streamed_) return issue();
  end(attempt([&] {
    advance(CL_RUNNING);
    if (profiled_) times_.started = now();
    std::optional<thread_pool::MayBlock> waiting;
    if (task_.may_block) waiting.emplace();
    if (task_.run) task_.run();
    if (profiled_) times_.ended = now();
  }));
}

/// Puts the command into its queue's stream. A command that fails still gets a ticket, so that commands end
/// in order.
void Event::issue() {
  InFlight& in_flight = *queue_->in_flight_;
  for (const Ref<Event>& earlier : in_other_streams_)
    if (!in_flight.follow(*earlier)) must_fail_ = true;
  std::unique_ptr<Stream::Marker> start;
  const cl_int status = attempt([&] {
    if (profiled_) {
      times_.submitted = now();
      start = in_flight.stream().record_marker(/*timed=*/true);
    }
    if (task_.issue) task_.issue(in_flight.stream());
  });
  if (status < 0) must_fail_ = true;
  if (const std::optional<uint64_t> ticket = in_flight.add(*this, status, std::move(start), observed_))
    return release_followers(*ticket, status);
  if (status == CL_COMPLETE) record_failure({CL_OUT_OF_HOST_MEMORY, "the host is out of memory"});
  end(status < 0 ? status : CL_OUT_OF_HOST_MEMORY);
}

void Event::release_followers(uint64_t ticket, cl_int status) {
  const auto follows = [&](const Dependant& later) {
    return !later.only_ends_later && later.event->follows_on_device(*this);
  };
  std::unique_lock lock(mutex_);
  ticket_ = ticket;
  if (is_awaited_) queue_->in_flight_->expedite(ticket);
  const std::list<Dependant> followers = take_if(dependants_, follows);
  lock.unlock();
  release(followers, status);
}

void Event::add_to_trace(cl_int status) const noexcept try {
  const char* transfer = transfer_name(type_);
  const bool is_replay = type_ == CL_COMMAND_COMMAND_BUFFER_KHR;
  if (task_.kernel == nullptr && transfer == nullptr && !is_replay) return;
  // A command that fails may not have started, or not have ended.
  const uint64_t end = times_.ended != 0 ? times_.ended : now();
  TimedWork work =
      timed_work(task_, queue_->device(), queue_.get(), times_.started != 0 ? times_.started : end, end);
  work.has_failed = status != CL_COMPLETE;
  if (task_.kernel == nullptr) {
    work.activity = is_replay ? Activity::replay : Activity::transfer;
    work.name = is_replay ? "(command buffer)" : transfer;
  }
  trace(work);
} catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the record is left out of the trace.
}

void Event::end(cl_int status) {
  if (spans_queues_) times_.started = times_.submitted;
  if (profiled_ && is_tracing() && !spans_queues_) add_to_trace(status);
  // Release the task's memory objects first. After waiting for the command, the application expects its own
  // clReleaseMemObject to destroy them.
  task_ = {};
  const DelaysForks until_retired;  // A child forked after the status changes must find the queue idle.
  advance(status);
  queue_->retire(*this);
}

void Event::release(const std::list<Dependant>& dependants, cl_int status) {
  for (const auto& [event, inherits_failure, only_ends_later] : dependants) {
    if (status < 0 && inherits_failure) event->must_fail_ = true;
    if (only_ends_later)
      event->queue_->in_flight_->resume();
    else if (event->unblock())
      event->queue_->make_ready(*event);
  }
}

void Event::advance(cl_int status) {
  std::list<Dependant> dependants;
  std::list<PendingCallback> due;
  {
    const std::scoped_lock lock(mutex_);
    status_ = status;
    if (has_ended()) dependants.swap(dependants_);
    due = take_if(callbacks_, [&](const PendingCallback& pending) { return status <= pending.status; });
  }
  if (status <= CL_COMPLETE) ended_.notify_all();
  release(dependants, status);
  if (!due.empty()) CallbackStack::call(*this, std::move(due), status);
}

}  // namespace weft

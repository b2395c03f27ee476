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

/// The callbacks that a thread is in. One may enqueue a command that ends at once and so calls back too,
/// without end. Past some depth, such callbacks wait until the outermost has returned.
class Event::CallbackStack {
 public:
  static bool is_active() { return current != nullptr; }

  /// A callback hears of the status that it asked for, unless the event has failed.
  static void call(Event& event, std::list<Notice> due, cl_int status) {
    for (Notice& notice : due) {
      notice.event = event;
      if (status < 0) notice.status = status;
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

  void nest(std::list<Notice> due) {
    if (depth_ == max_depth) return deferred_.splice(deferred_.end(), due);
    ++depth_;
    for (; !due.empty(); due.pop_front()) call_back([&] { due.front().callback(due.front().status); });
    --depth_;
  }

  static constexpr int max_depth = 16;
  static inline thread_local CallbackStack* current = nullptr;
  int depth_ = 0;
  std::list<Notice> deferred_;
};

Event::Event(Context& context)
    : Object(object_kind), context_(context), type_(CL_COMMAND_USER), status_(CL_SUBMITTED) {}

Event::Event(Queue& queue, cl_command_type type, Task task, bool observed)
    : Object(object_kind),
      context_(queue.context()),
      queue_(queue),
      type_(type),
      task_(std::move(task)),
      profiled_(queue.is_profiled()),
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
    expect_while_locked();
  }
  const cl_int status = status_;
  if (status < 0) learn(status_seen);
  return status;
}

void Event::expect_while_locked() {
  expected_ = true;
  if (ticket_ != 0) queue_->in_flight_->hurry(ticket_);
}

void Event::when(cl_int status, Callback callback) {
  std::list<Notice> notice;
  notice.push_back({std::move(callback), status});
  if (status == CL_COMPLETE || has_ended()) learn(status_seen);
  {
    const std::scoped_lock lock(mutex_);
    if (status_ > status) {
      notices_.splice(notices_.end(), notice);
      return expect_while_locked();
    }
  }
  CallbackStack::call(*this, std::move(notice), status_);
}

cl_int Event::wait() {
  if (has_ended()) return status_;
  const Ref<Event> self(this);  // A callback may release the application's reference.
  while (!has_ended() && queue_ && queue_->help_with(*this)) {
  }
  std::unique_lock lock(mutex_);
  if (!has_ended()) expect_while_locked();
  ended_.wait(lock, [&] { return has_ended(); });
  return status_;
}

void Event::raise_unreported_failure() const {
  if (queue_) queue_->failure_.raise_up_to(sequence_);
}

void Event::record_failure(const Failure& failure) noexcept {
  try {
    failure_ = std::make_unique<Error>(failure.code, failure.reason);
    learn(failed_running);
  } catch (const std::bad_alloc&) {
    leave_to_queue(failure);
  }
  report(context_.get(), "a command failed", failure.reason);
}

void Event::leave_to_queue(const Failure& failure) const noexcept {
  queue_->failure_.keep(sequence_, failure);
}

void Event::learn(Knowledge fact) noexcept {
  const uint8_t before = knowledge_.fetch_or(fact);
  if ((before & fact) == 0 && (before | fact) == (failed_running | no_handle))
    leave_to_queue({failure_->code, failure_->what()});
}

bool Event::set_user_status(cl_int status) {
  if (blockers_.exchange(0) == 0) return false;
  const Ref<Event> self(this);
  advance(status);
  return true;
}

void Event::come_after(Event& earlier, bool inherit_failure) {
  const std::scoped_lock lock(earlier.mutex_);
  if (earlier.has_ended() || (follows_in_stream(earlier) && earlier.ticket_ != 0)) {
    if (inherit_failure && (earlier.status_ < 0 || earlier.doomed_)) doomed_ = true;
    return;
  }
  earlier.dependants_.push_back({this, inherit_failure});
  ++blockers_;
  if (!follows_in_stream(earlier)) earlier.expect_while_locked();
}

template <class Work>
cl_int Event::attempt(const Work& work) {
  if (doomed_) return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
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

/// Even a command that fails takes its turn, so that it ends no sooner than those before it.
void Event::issue() {
  InFlight& in_flight = *queue_->in_flight_;
  std::unique_ptr<Stream::Mark> start;
  const cl_int status = attempt([&] {
    if (profiled_) {
      times_.submitted = now();
      start = in_flight.stream().mark(true);
    }
    if (task_.issue) task_.issue(in_flight.stream());
  });
  if (status < 0) doomed_ = true;
  if (const std::optional<uint64_t> ticket = in_flight.add(*this, status, std::move(start), observed_))
    return release_followers(*ticket, status);
  if (status == CL_COMPLETE) record_failure({CL_OUT_OF_HOST_MEMORY, "the host is out of memory"});
  end(status < 0 ? status : CL_OUT_OF_HOST_MEMORY);
}

void Event::release_followers(uint64_t ticket, cl_int status) {
  const auto follows = [&](const Dependant& later) { return later.event->follows_in_stream(*this); };
  std::unique_lock lock(mutex_);
  ticket_ = ticket;
  if (expected_) queue_->in_flight_->hurry(ticket);
  const std::list<Dependant> followers = take_if(dependants_, follows);
  lock.unlock();
  release(followers, status);
}

void Event::add_to_trace() const noexcept try {
  const char* transfer = transfer_name(type_);
  if (task_.kernel == nullptr && transfer == nullptr) return;
  trace({.activity = transfer != nullptr ? Activity::transfer : Activity::kernel,
         .name = transfer != nullptr ? transfer : task_.kernel->name,
         .device = queue_->device().properties().name,
         .line = reinterpret_cast<uintptr_t>(queue_.get()),
         .start = times_.started,
         .end = times_.ended,
         .amount = task_.amount});
} catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the trace does without it.
}

void Event::end(cl_int status) {
  if (profiled_ && status == CL_COMPLETE && is_tracing()) add_to_trace();
  // An application that has waited for a command expects its own release to destroy the command's buffers.
  task_ = {};
  const DelaysForks until_retired;  // Once the application sees the status, it may take the queue for idle.
  advance(status);
  queue_->retire(*this);
}

void Event::release(const std::list<Dependant>& dependants, cl_int status) {
  for (const auto& [event, inherits_failure] : dependants) {
    if (status < 0 && inherits_failure) event->doomed_ = true;
    if (event->unblock()) event->queue_->make_ready(*event);
  }
}

void Event::advance(cl_int status) {
  std::list<Dependant> dependants;
  std::list<Notice> due;
  {
    const std::scoped_lock lock(mutex_);
    status_ = status;
    if (has_ended()) dependants.swap(dependants_);
    due = take_if(notices_, [&](const Notice& notice) { return status <= notice.status; });
  }
  if (status <= CL_COMPLETE) ended_.notify_all();
  release(dependants, status);
  if (!due.empty()) CallbackStack::call(*this, std::move(due), status);
}

}  // namespace weft

#include "runtime/schedule/queue.h"

#include <algorithm>

#include "runtime/schedule/trace.h"
#include "support/threads.h"

namespace weft {

Queue::Queue(Context& context, Device& device, cl_command_queue_properties flags,
             std::vector<cl_queue_properties> properties)
    : Object(object_kind),
      context_(context),
      device_(device),
      flags_(flags),
      properties_(std::move(properties)) {
  if (std::unique_ptr<Stream> stream = device.open_stream())
    in_flight_ = std::make_shared<InFlight>(std::move(stream));
  // Threads that serve streams mostly wait for the device, so their number does not follow the cores.
  constexpr unsigned stream_threads = 16;
  thread_pool::widen_to(in_flight_ ? stream_threads : device.properties().compute_units);
  context.queues().add(*this);
}

Queue::~Queue() {
  context_->queues().remove(*this);
  if (in_flight_) in_flight_->close();
}

Ref<Event> Queue::enqueue(Command command) {
  if (needs_no_event(command) && (in_flight_ ? join_last(command) : run_alone(command.task))) return {};
  Ref<Event> event = make<Event>(*this, command.type, std::move(command.task), command.observed);
  event->spans_queues_ = command.spans_queues;
  if (!command.observed || command.blocking)
    event->failure_flags_.store(Event::no_handle, std::memory_order_relaxed);
  if (command.observed) event->make_findable();  // This can throw, so it precedes add_to_graph.
  add_to_graph(*event, command);
  // Every command is submitted at once, without waiting for clFlush.
  if (event->profiled_) event->times_.submitted = now();
  event->status_ = CL_SUBMITTED;
  if (!event->unblock()) return event;

  if (command.blocking ? event->task_.placement != Placement::pool_thread : event->task_.fits_in_enqueue())
    event->run();
  else
    make_ready(*event);
  return event;
}

/// True if the application could not tell that a launch has no event. Creating one is a large part of a short
/// launch's cost.
bool Queue::needs_no_event(const Command& command) const {
  return command.task.code != nullptr && !command.observed && !command.blocking && command.waits.empty() &&
         is_in_order() && !is_profiled() && !is_tracing() && command.task.fits_in_enqueue();
}

/// Runs a launch on this thread if the queue is idle. The queue stays locked meanwhile, which keeps later
/// commands in order.
bool Queue::run_alone(const Task& task) {
  std::unique_lock lock(mutex_);
  if (!unfinished_.empty()) return false;
  try {
    task.acquire_memory();
    task.run();
  } catch (...) {
    fail_without_event(lock);
  }
  return true;
}

/// Issues a launch as a part of the previous command in the stream, whose event then stands for both.
bool Queue::join_last(Command& command) {
  std::unique_lock lock(mutex_);
  const auto last = unfinished_.find(enqueued_);
  if (last == unfinished_.end()) return false;
  try {
    return in_flight_->join(last->second->ticket_, command.task);
  } catch (...) {
    fail_without_event(lock);
    return true;
  }
}

void Queue::fail_without_event(std::unique_lock<std::mutex>& lock) {
  const Failure failure = current_failure();
  failure_.keep(++enqueued_, failure);
  lock.unlock();
  report(context_.get(), "a command failed", failure.reason);
}

void Queue::add_to_graph(Event& event, const Command& command) {
  for (const Ref<Event>& earlier : command.waits) event.depend_on(*earlier, true);

  const std::scoped_lock lock(mutex_);
  const bool is_barrier = command.type == CL_COMMAND_BARRIER;
  const bool is_join =
      !is_in_order() && (is_barrier || command.type == CL_COMMAND_MARKER) && command.waits.empty();
  if (is_join) {
    // The previous such command waits for everything before it, so only later commands need an edge.
    for (auto earlier = unfinished_.lower_bound(join_); earlier != unfinished_.end(); ++earlier)
      event.depend_on(*earlier->second, false);
  } else if (!unfinished_.empty() &&
             unfinished_.rbegin()->first == barrier_) {  // The usual case needs no search.
    event.depend_on(*unfinished_.rbegin()->second, false);
  } else if (const auto barrier = unfinished_.find(barrier_); barrier != unfinished_.end()) {
    event.depend_on(*barrier->second, false);
  }
  event.sequence_ = ++enqueued_;
  unfinished_.emplace_hint(unfinished_.end(), event.sequence_, event);
  if (is_in_order() || is_barrier) barrier_ = event.sequence_;
  if (is_join) join_ = event.sequence_;
}

void Queue::make_ready(Event& event) {
  {
    const uint32_t generation = fork_generation();
    const std::scoped_lock lock(backlog_->mutex);
    backlog_->ready.push(event);
    if (std::exchange(backlog_->submitted_in, generation) == generation) return;
  }
  if (thread_pool::submit(backlog_->job, backlog_)) return;
  while (backlog_->run_next(/*borrowed=*/true)) {
  }
}

bool Queue::Backlog::run_next(bool borrowed) {
  std::unique_lock<std::mutex> lock(mutex);
  if (ready.first() != nullptr) {
    Ref<Event> event = ready.take(*ready.first());
    lock.unlock();
    if (borrowed && event->task_.placement == Placement::pool_thread)
      event->task_.run = [] {
        fail(CL_OUT_OF_RESOURCES,
             "the command needs a thread with a large stack, and the system cannot start one");
      };
    event->run();
    event = {};  // This may call the application's destructor callbacks.
    lock.lock();
  }
  if (ready.first() == nullptr) submitted_in.reset();
  return submitted_in.has_value();
}

bool Queue::help_with(Event& goal) {
  if (const uint64_t ticket = goal.ticket_) return in_flight_->wait_for(ticket);
  if (const Ref<Event> event = take_ready_for(goal)) {
    event->run();
    return true;
  }
  // Another thread may just have issued `goal`. If so, the caller must try again and wait only for that, not
  // for later commands.
  return in_flight_ && is_in_order() && (goal.ticket_ != 0 || in_flight_->wait_for(std::nullopt));
}

Ref<Event> Queue::take_ready_for(Event& goal) {
  const std::scoped_lock lock(backlog_->mutex);
  // An in-order queue has at most one ready command.
  Event* ready = is_in_order() ? backlog_->ready.first() : ReadyList::contains(goal) ? &goal : nullptr;
  if (ready == nullptr || ready->sequence_ > goal.sequence_ ||
      ready->task_.placement == Placement::pool_thread)
    return {};
  return backlog_->ready.take(*ready);
}

void Queue::retire(const Event& event) {
  {
    const std::scoped_lock lock(mutex_);
    unfinished_.erase(event.sequence_);
  }
  retired_.notify_all();
}

void Queue::list_unfinished(std::vector<Ref<Event>>& events) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [place, event] : unfinished_) events.push_back(event);
}

void Queue::flush() {
  if (in_flight_) in_flight_->stream().flush();
}

void Queue::finish() { failure_.raise_up_to(wait_for_enqueued()); }

cl_command_queue_properties Queue::set_flags(cl_command_queue_properties chosen, bool enable) {
  if ((chosen & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0 && enable == is_in_order()) wait_for_enqueued();
  const std::scoped_lock lock(mutex_);  // add_to_graph must see one order throughout.
  return enable ? flags_.fetch_or(chosen) : flags_.fetch_and(~chosen);
}

uint64_t Queue::wait_for_enqueued() {
  std::vector<Ref<Event>> events;
  std::unique_lock lock(mutex_);
  const uint64_t last = enqueued_;
  if (unfinished_.empty()) return last;
  for (auto event = is_in_order() ? std::prev(unfinished_.end()) : unfinished_.begin();
       event != unfinished_.end(); ++event)
    events.push_back(event->second);
  lock.unlock();
  for (const Ref<Event>& event : events) event->wait();
  if (Event::in_callback()) return last;  // The wait below would include this very callback.
  lock.lock();
  retired_.wait(lock, [&] { return unfinished_.empty() || unfinished_.begin()->first > last; });
  return last;
}

}  // namespace weft

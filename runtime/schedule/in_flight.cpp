#include "runtime/schedule/in_flight.h"

#include <algorithm>

#include "runtime/schedule/queue.h"
#include "support/threads.h"

namespace weft {
namespace {

template <class Work>
bool succeeds(const Work& work) try {
  work();
  return true;
} catch (const std::exception&) {
  return false;
}

}  // namespace

std::optional<uint64_t> InFlight::add(Event& event, cl_int status, std::unique_ptr<Stream::Marker> start,
                                      bool wants_marker) {
  Entry entry{.event = event,
              .status = status,
              .start = std::move(start),
              .in_other_streams = std::move(event.in_other_streams_)};
  Lock lock(mutex_);
  // An error is ignored here: if the device has failed, the next wait for the stream reports that.
  if (wants_marker || entry.start)
    succeeds([&] { entry.end = stream_->record_marker(entry.start != nullptr); });
  if (!entry.end) entry.start.reset();
  stream_->end_command();
  const uint64_t ticket = entry.ticket = issued_ + 1;
  if (!succeeds([&] { entries_.push_back(std::move(entry)); })) {
    lock.unlock();
    succeeds([&] { stream_->drain(); });
    return std::nullopt;
  }
  issued_ = ticket;
  open_ = wants_marker || status < 0 ? 0 : ticket;
  is_polling_ = is_polling_ || thread_pool::submit_at_tick(poll_job_, shared_from_this());
  if (!is_polling_) advance_to(lock, ticket, Waiter::application);
  return ticket;
}

bool InFlight::join(uint64_t ticket, Task& task) {
  const std::scoped_lock lock(mutex_);
  if (ticket == 0 || ticket != open_) return false;
  std::vector<Task>& joined = entries_.back().joined;
  const bool is_covered = !joined.empty() && task.is_covered_by(joined.back());
  const Task& held = is_covered ? task : joined.emplace_back(std::move(task));
  held.acquire_memory();
  held.issue(*stream_);
  stream_->end_command();
  return true;
}

bool InFlight::wait_for(std::optional<uint64_t> ticket) {
  Lock lock(mutex_);
  const uint64_t goal = ticket.value_or(issued_);
  if (goal <= finished_) return false;
  advance_to(lock, goal, Waiter::application);
  // The pool would end these too, but later.
  while (Ref<Event> earlier = holding_back(goal)) {
    lock.unlock();
    std::exchange(earlier, {})->wait();
    lock.lock();
  }
  return true;
}

bool InFlight::follow(const Event& earlier) {
  return succeeds([&] {
    if (const auto marker = earlier.queue_->in_flight_->marker_after(earlier.ticket_))
      stream_->follow(marker);
  });
}

/// Returns null if the command with this ticket has finished.
std::shared_ptr<Stream::Marker> InFlight::marker_after(uint64_t ticket) {
  const std::scoped_lock lock(mutex_);
  if (ticket <= finished_) return nullptr;
  const Entry& entry = entries_[static_cast<size_t>(ticket - entries_.front().ticket)];
  return entry.end ? entry.end : stream_->record_marker(/*timed=*/false);
}

void InFlight::resume() {
  Lock lock(mutex_);
  if (retiring_thread_ == std::thread::id()) end_finished(lock);  // Or else that thread looks again.
}

void InFlight::expedite(uint64_t ticket) {
  const std::scoped_lock lock(mutex_);
  if (ticket <= std::max(urgent_, finished_)) return;
  urgent_ = ticket;
  // If the pool cannot start a thread, the periodic poll ends the commands.
  is_expediting_ = is_expediting_ || thread_pool::submit(urgent_job_, shared_from_this());
}

void InFlight::close() {
  const std::scoped_lock lock(mutex_);
  stream_.reset();
}

/// Waits for one marker at a time, so that no command's end is delayed by later commands. Returns true if
/// more are urgent.
bool InFlight::end_urgent() {
  const thread_pool::MayBlock waiting_for_device;
  Lock lock(mutex_);
  if (finished_ < urgent_) advance_to(lock, finished_ + 1, Waiter::pool);
  return is_expediting_ = finished_ < urgent_;
}

/// Ends the finished commands among those that were issued before the previous tick.
void InFlight::poll() {
  Lock lock(mutex_);
  while (finished_ < polled_ && advance_to(lock, finished_ + 1, Waiter::poll)) {
  }
  polled_ = issued_;
  is_polling_ = finished_ < issued_ && thread_pool::submit_at_tick(poll_job_, shared_from_this());
  if (!is_polling_ && finished_ < issued_) advance_to(lock, issued_, Waiter::pool);
}

/// Waits for the first marker at or after a ticket, and ends the commands up to it. Waiter::poll does not
/// wait: it returns false if the device has not reached the marker.
bool InFlight::advance_to(Lock& lock, uint64_t ticket, Waiter waiter) {
  const auto first = entries_.begin() + static_cast<ptrdiff_t>(ticket - entries_.front().ticket);
  Entry& last = *std::find_if(first, entries_.end() - 1, [](const Entry& entry) { return !!entry.end; });
  const uint64_t goal = last.ticket;
  if (goal == open_) open_ = 0;
  try {
    if (!last.end && waiter != Waiter::application) last.end = stream_->record_marker(false);
    const std::shared_ptr<Stream::Marker> marker = last.end;
    if (waiter == Waiter::poll) {
      if (!marker->is_reached()) return false;
    } else {
      lock.unlock();
      marker ? marker->wait() : stream_->drain();
      lock.lock();
    }
  } catch (...) {
    const Failure failure = current_failure();
    if (!lock) lock.lock();
    Ref<Event> failed;
    for (uint64_t lost = finished_ + 1; lost <= goal; ++lost) {
      Entry& entry = entries_[static_cast<size_t>(lost - entries_.front().ticket)];
      // A failure of the device is reported by the queue too, even if every command has an event.
      entry.event->report_through_queue(failure);
      if (entry.status < 0) continue;
      entry.status = failure.code;
      failed = entry.event;
    }
    lock.unlock();
    if (failed) report(&failed->context(), "a command failed", failure.reason);
    failed = {};
    lock.lock();
  }
  finished_ = std::max(finished_, goal);
  end_finished(lock);
  return true;
}

/// Returns a command of another stream that must end before the first entry can, if that is up to `ticket`.
Ref<Event> InFlight::holding_back(uint64_t ticket) const {
  if (entries_.empty() || entries_.front().ticket > ticket) return {};
  for (const Ref<Event>& earlier : entries_.front().in_other_streams)
    if (!earlier->has_ended()) return earlier;
  return {};
}

void InFlight::end_finished(Lock& lock) {
  // The same thread may enter again, when a callback waits for a later command.
  if (retiring_thread_ != std::thread::id() && retiring_thread_ != std::this_thread::get_id()) return;
  const std::thread::id outer = std::exchange(retiring_thread_, std::this_thread::get_id());
  Ref<Event> earlier;
  while (!entries_.empty() && entries_.front().ticket <= finished_ && !(earlier = holding_back(finished_))) {
    Entry entry = std::move(entries_.front());
    entries_.pop_front();
    lock.unlock();
    end(std::move(entry));
    lock.lock();
  }
  retiring_thread_ = outer;
  if (!earlier) return;
  lock.unlock();
  earlier->queue_->in_flight_->expedite(earlier->ticket_);  // Its end resumes this queue.
  earlier = {};
  lock.lock();
}

void InFlight::end(Entry entry) {
  if (entry.start && entry.status == CL_COMPLETE) {
    // The device's clock and the host's agree only to microseconds, so the times are clamped to stay in
    // order.
    Event::Times& times = entry.event->times_;
    try {
      const uint64_t duration = entry.end->time_since(*entry.start);
      const uint64_t latest = now();
      times.started =
          std::max({std::min(entry.start->time(), latest - duration), times.submitted, last_end_});
      times.ended = last_end_ = std::min(times.started + duration, latest);
    } catch (const std::exception&) {
      times.started = times.ended = now();  // A later command has made the device fail.
    }
  }
  entry.joined.clear();
  for (const Ref<Event>& earlier : std::exchange(entry.in_other_streams, {}))
    if (earlier->status_ < 0 && entry.status >= 0)
      entry.status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
  entry.event->end(entry.status);
}

}  // namespace weft

#include "runtime/schedule/in_flight.h"

#include <algorithm>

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

std::optional<uint64_t> InFlight::add(Event& event, cl_int status, std::unique_ptr<Stream::Mark> start,
                                      bool wants_mark) {
  Entry entry{.event = event, .status = status, .start = std::move(start)};
  Lock lock(mutex_);
  // If the device has failed, whoever waits for it will hear.
  if (wants_mark || entry.start) succeeds([&] { entry.end = stream_->mark(entry.start != nullptr); });
  if (!entry.end) entry.start.reset();
  const uint64_t ticket = entry.ticket = issued_ + 1;
  if (!succeeds([&] { entries_.push_back(std::move(entry)); })) {
    lock.unlock();
    succeeds([&] { stream_->drain(); });
    return std::nullopt;
  }
  issued_ = ticket;
  open_ = wants_mark || status < 0 ? 0 : ticket;
  is_polling_ = is_polling_ || thread_pool::submit_at_tick(poll_job_, shared_from_this());
  if (!is_polling_) pass(lock, ticket, Waiter::application);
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
  return true;
}

bool InFlight::wait_for(std::optional<uint64_t> ticket) {
  Lock lock(mutex_);
  if (ticket.value_or(issued_) <= passed_) return false;
  pass(lock, ticket.value_or(issued_), Waiter::application);
  return true;
}

void InFlight::hurry(uint64_t ticket) {
  const std::scoped_lock lock(mutex_);
  if (ticket <= std::max(urgent_, passed_)) return;
  urgent_ = ticket;
  // If no thread can be had, polling ends the commands.
  is_hurrying_ = is_hurrying_ || thread_pool::submit(urgent_job_, shared_from_this());
}

void InFlight::close() {
  const std::scoped_lock lock(mutex_);
  stream_.reset();
}

/// Mark by mark, so that no command's end waits for later ones. Returns true if more are urgent.
bool InFlight::end_urgent() {
  const thread_pool::MayBlock waiting_for_device;
  Lock lock(mutex_);
  if (passed_ < urgent_) pass(lock, passed_ + 1, Waiter::pool);
  return is_hurrying_ = passed_ < urgent_;
}

/// Ends the commands that were issued over a tick ago, as far as the device has come.
void InFlight::poll() {
  Lock lock(mutex_);
  while (passed_ < polled_ && pass(lock, passed_ + 1, Waiter::poll)) {
  }
  polled_ = issued_;
  is_polling_ = passed_ < issued_ && thread_pool::submit_at_tick(poll_job_, shared_from_this());
  if (!is_polling_ && passed_ < issued_) pass(lock, issued_, Waiter::pool);
}

/// Waits for the first mark at or after a ticket, and ends the commands up to it. A poll does not wait: it
/// returns false if the device is not there yet.
bool InFlight::pass(Lock& lock, uint64_t ticket, Waiter waiter) {
  const auto first = entries_.begin() + static_cast<ptrdiff_t>(ticket - entries_.front().ticket);
  Entry& last = *std::find_if(first, entries_.end() - 1, [](const Entry& entry) { return !!entry.end; });
  const uint64_t goal = last.ticket;
  if (goal == open_) open_ = 0;
  try {
    if (!last.end && waiter != Waiter::application) last.end = stream_->mark(false);
    const std::shared_ptr<Stream::Mark> mark = last.end;
    if (waiter == Waiter::poll) {
      if (!mark->is_passed()) return false;
    } else {
      lock.unlock();
      mark ? mark->wait() : stream_->drain();
      lock.lock();
    }
  } catch (...) {
    const Failure failure = current_failure();
    if (!lock) lock.lock();
    Ref<Event> failed;
    for (uint64_t lost = passed_ + 1; lost <= goal; ++lost) {
      Entry& entry = entries_[static_cast<size_t>(lost - entries_.front().ticket)];
      // The whole device has failed, so the queue says so even if each command has an event.
      entry.event->leave_to_queue(failure);
      if (entry.status < 0) continue;
      entry.status = failure.code;
      failed = entry.event;
    }
    lock.unlock();
    if (failed) report(&failed->context(), "a command failed", failure.reason);
    failed = {};
    lock.lock();
  }
  passed_ = std::max(passed_, goal);
  end_passed(lock);
  return true;
}

void InFlight::end_passed(Lock& lock) {
  // A callback may wait for a later command, and so come here again.
  if (ender_ != std::thread::id() && ender_ != std::this_thread::get_id()) return;
  const std::thread::id outer = std::exchange(ender_, std::this_thread::get_id());
  while (!entries_.empty() && entries_.front().ticket <= passed_) {
    Entry entry = std::move(entries_.front());
    entries_.pop_front();
    lock.unlock();
    end(std::move(entry));
    lock.lock();
  }
  ender_ = outer;
}

void InFlight::end(Entry entry) {
  if (entry.start && entry.status == CL_COMPLETE) {
    // The two clocks agree only to microseconds.
    Event::Times& times = entry.event->times_;
    try {
      const uint64_t duration = entry.end->time_since(*entry.start);
      const uint64_t latest = now();
      times.started =
          std::max({std::min(entry.start->time(), latest - duration), times.submitted, last_end_});
      times.ended = last_end_ = std::min(times.started + duration, latest);
    } catch (const std::exception&) {
      times.started = times.ended = now();  // A later command has broken the device.
    }
  }
  entry.joined.clear();
  entry.event->end(entry.status);
}

}  // namespace weft

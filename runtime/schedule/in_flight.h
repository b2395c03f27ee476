#pragma once

#include <deque>
#include <thread>

#include "runtime/schedule/event.h"
#include "runtime/schedule/thread_pool.h"

namespace weft {

/// The commands that a queue has put into its device's stream, until they are seen to have ended.
///
/// Asking the device costs time, so a command gets a mark only if the application has its event. Commands are
/// ended in order, by a thread that waits for one, or else by the thread pool: at once if something depends
/// on them, and otherwise within a few of its ticks.
class InFlight : public std::enable_shared_from_this<InFlight> {
 public:
  explicit InFlight(std::unique_ptr<Stream> stream) : stream_(std::move(stream)) {}

  Stream& stream() const { return *stream_; }

  /// Takes a command that is in the stream, or has failed with `status`. `start` is its first mark, if it is
  /// profiled. Returns its ticket. Tickets count up from 1. If there is no memory to keep the command, it
  /// waits for the stream instead, and returns none.
  std::optional<uint64_t> add(Event& event, cl_int status, std::unique_ptr<Stream::Mark> start,
                              bool wants_mark);
  /// Issues a task as part of the command with this ticket. Returns false, and does nothing, unless that is
  /// the last command and nothing has asked for its end.
  bool join(uint64_t ticket, Task& task);
  /// Waits for the device to pass a ticket, or else the last one. Returns false if it already had.
  bool wait_for(std::optional<uint64_t> ticket);
  /// Has the thread pool end the commands up to this one as soon as it can.
  void hurry(uint64_t ticket);
  /// Destroys the stream, which has no command left. The pool may hold on to the rest for a tick.
  void close();

 private:
  struct Entry {
    uint64_t ticket;
    Ref<Event> event;
    cl_int status;
    std::unique_ptr<Stream::Mark> start;
    std::shared_ptr<Stream::Mark> end;
    std::vector<Task> joined;  ///< These hold what the tasks that joined it need.
  };
  enum class Waiter : uint8_t { application, pool, poll };
  using Lock = std::unique_lock<std::mutex>;

  bool end_urgent();
  void poll();
  bool pass(Lock& lock, uint64_t ticket, Waiter waiter);
  void end_passed(Lock& lock);
  void end(Entry entry);

  std::unique_ptr<Stream> stream_;
  uint64_t last_end_ = 0;  ///< Of the last profiled command.

  thread_pool::Job urgent_job_{[this] { return end_urgent(); }};
  thread_pool::Job poll_job_{[this] {
    poll();
    return false;
  }};

  std::mutex mutex_;  ///< Guards all below. It is locked after the queue's or an event's.
  std::deque<Entry> entries_;
  // Tickets.
  uint64_t issued_ = 0;
  uint64_t passed_ = 0;
  uint64_t urgent_ = 0;
  uint64_t polled_ = 0;    ///< The last one that had been issued at the previous poll.
  uint64_t open_ = 0;      ///< The one that tasks may join, if any.
  std::thread::id ender_;  ///< The one thread that is ending commands.
  // Whether the pool has each job.
  bool is_hurrying_ = false;
  bool is_polling_ = false;
};

}  // namespace weft

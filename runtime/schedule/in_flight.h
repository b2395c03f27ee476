#pragma once

#include <deque>
#include <thread>

#include "runtime/schedule/event.h"
#include "runtime/schedule/thread_pool.h"

namespace weft {

/// The commands that a queue has issued to its device's stream, and that have not yet been ended. Each has a
/// ticket, which is its position in the stream, counted from 1.
///
/// Markers cost time, so a command gets one only if it is profiled or the application has its event. Commands
/// are ended in order, by a thread that waits for one, or else by the thread pool: at once if something
/// depends on them, and otherwise within a few of the pool's ticks. A command that follows one in another
/// stream is not ended before that one.
class InFlight : public std::enable_shared_from_this<InFlight> {
 public:
  explicit InFlight(std::unique_ptr<Stream> stream) : stream_(std::move(stream)) {}

  Stream& stream() const { return *stream_; }

  /// Adds a command that has been issued, or has failed with `status`, and returns its ticket. `start` is the
  /// marker before a profiled command. If the host is out of memory, it drains the stream instead and returns
  /// no ticket.
  std::optional<uint64_t> add(Event& event, cl_int status, std::unique_ptr<Stream::Marker> start,
                              bool wants_marker);
  /// Issues a launch that has no event of its own, as a part of the command with this ticket. Returns false
  /// and does nothing unless that is the last command, and no marker or wait follows it.
  bool join(uint64_t ticket, Task& task);
  /// Waits until the command with this ticket, or else the last command, has finished. Returns false if it
  /// already had.
  bool wait_for(std::optional<uint64_t> ticket);
  /// Has the thread pool end the commands up to this one as soon as it can.
  void expedite(uint64_t ticket);
  /// Has the stream wait for a command that was issued to another stream. Returns false if the device fails.
  bool follow(const Event& earlier);
  /// Ends the finished commands that were held back by a command of another stream.
  void resume();
  /// Destroys the stream, which must be idle. The thread pool may keep this object alive for one more tick.
  void close();

 private:
  struct Entry {
    uint64_t ticket;
    Ref<Event> event;
    cl_int status;
    std::unique_ptr<Stream::Marker> start;
    std::shared_ptr<Stream::Marker> end;
    std::vector<Task> joined;  ///< Launches added by `join`, kept so that their code and memory stay alive.
    std::vector<Ref<Event>> in_other_streams;  ///< See Event.
  };
  enum class Waiter : uint8_t { application, pool, poll };
  using Lock = std::unique_lock<std::mutex>;

  bool end_urgent();
  void poll();
  bool advance_to(Lock& lock, uint64_t ticket, Waiter waiter);
  std::shared_ptr<Stream::Marker> marker_after(uint64_t ticket);
  Ref<Event> holding_back(uint64_t ticket) const;
  void end_finished(Lock& lock);
  void end(Entry entry);

  std::unique_ptr<Stream> stream_;
  uint64_t last_end_ = 0;  ///< When the last profiled command ended.

  thread_pool::Job urgent_job_{[this] { return end_urgent(); }};
  thread_pool::Job poll_job_{[this] {
    poll();
    return false;
  }};

  std::mutex mutex_;  ///< Guards the members below. event.h has the lock order.
  std::deque<Entry> entries_;
  // These five are tickets.
  uint64_t issued_ = 0;
  uint64_t finished_ = 0;  ///< The last that the device is known to have finished.
  uint64_t urgent_ = 0;    ///< The last that `expedite` was called for.
  uint64_t polled_ = 0;    ///< The value of `issued_` at the previous poll.
  uint64_t open_ = 0;      ///< The one that launches may still join, or zero.
  std::thread::id
      retiring_thread_;  ///< The thread that is ending commands. Only one does, to keep their order.
  // Whether `urgent_job_` and `poll_job_` have been submitted to the thread pool.
  bool is_expediting_ = false;
  bool is_polling_ = false;
};

}  // namespace weft

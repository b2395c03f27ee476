// The threads that all queues share. They run commands and callbacks that no thread of the application is
// waiting for.
//
// Jobs take turns, in order. The pool starts threads freely up to its width. Past that it adds one only when
// no waiting job has had a turn for some milliseconds. So short commands on any number of queues need few
// threads, and a command or callback that is long or blocks delays other queues only briefly. A thread ends
// after two idle seconds.
#pragma once

#include <functional>
#include <memory>

namespace weft::thread_pool {

/// Work that can be submitted without allocating. It may be submitted again once its last step has begun.
struct Job {
  /// Does one piece of work, and returns true if another is ready. Must not throw.
  std::function<bool()> step;
  // The pool's own.
  std::shared_ptr<void> owner = nullptr;
  Job* next = nullptr;
};

/// Calls a job's `step` until that returns false, and keeps `owner` alive meanwhile. Returns false, and does
/// nothing, if the system refuses a thread.
[[nodiscard]] bool submit(Job& job, std::shared_ptr<void> owner) noexcept;
/// The same at the next tick, which is up to 20 ms away.
[[nodiscard]] bool submit_at_tick(Job& job, std::shared_ptr<void> owner) noexcept;

/// Raises the pool's width to this many threads.
void widen_to(unsigned threads);

/// Marks a scope that may wait for the host, a device or another queue. The pool replaces such a thread
/// sooner than one that is computing. It is only a hint, and does nothing on other threads.
class MayBlock {
 public:
  MayBlock();
  MayBlock(const MayBlock&) = delete;
  ~MayBlock();
};

}  // namespace weft::thread_pool

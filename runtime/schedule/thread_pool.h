// The threads that all queues share. They run the commands and callbacks that no application thread is
// waiting for.
//
// Jobs are served round-robin. The pool starts threads on demand up to its width. Beyond that it adds one
// only when no waiting job has started for some milliseconds. So short commands on any number of queues need
// few threads, and a command or callback that is long or blocks delays other queues only briefly. A thread
// exits after two idle seconds.
#pragma once

#include <functional>
#include <memory>

namespace weft::thread_pool {

/// Work that can be submitted without allocating. A job may be submitted again as soon as its last step has
/// begun.
struct Job {
  /// Does one piece of work, and returns true if another is ready. Must not throw.
  std::function<bool()> step;
  // Only the pool uses these two.
  std::shared_ptr<void> owner = nullptr;
  Job* next = nullptr;
};

/// Has a thread call the job's `step` until that returns false, and keeps `owner` alive meanwhile. Returns
/// false and does nothing if the system cannot start a thread.
[[nodiscard]] bool submit(Job& job, std::shared_ptr<void> owner) noexcept;
/// Like `submit`, but the job starts at the pool's next tick, which is up to 20 ms away.
[[nodiscard]] bool submit_at_tick(Job& job, std::shared_ptr<void> owner) noexcept;

/// Lets the pool start at least this many threads on demand.
void widen_to(unsigned threads);

/// Marks a scope that may block on the host, a device or another queue. The pool adds a thread sooner when
/// its threads are blocked than when they are computing. It is only a hint, and has no effect outside the
/// pool's threads.
class MayBlock {
 public:
  MayBlock();
  MayBlock(const MayBlock&) = delete;
  ~MayBlock();
};

}  // namespace weft::thread_pool

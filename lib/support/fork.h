// A forked child has only the thread that called fork. These classes stop other threads from leaving it with
// a locked mutex or half-finished work.
#pragma once

#include <list>
#include <mutex>

namespace weft {

/// A mutex that is locked around every fork, so the child never inherits it from another thread. A thread
/// that holds one may lock only ForkSafeMutexes constructed earlier, and must not construct or destroy any.
class ForkSafeMutex : public std::mutex {
 public:
  ForkSafeMutex();
  ~ForkSafeMutex();

 private:
  std::list<std::mutex*>::iterator position_;
};

/// While one of these exists, a fork in another thread waits. The scope may run application code, such as a
/// callback, so the wait times out after about half a second.
class DelaysForks {
 public:
  DelaysForks();
  DelaysForks(const DelaysForks&) = delete;
  ~DelaysForks();
};

}  // namespace weft

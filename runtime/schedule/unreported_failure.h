#pragma once

#include <atomic>
#include <mutex>

#include "runtime/objects/error.h"

namespace weft {

/// The failure of one of a queue's commands that the application cannot learn of through an event. The next
/// call that waits on the queue returns it. Of several, the one that was enqueued first stands for all.
class UnreportedFailure {
 public:
  /// `sequence` is the command's place in the queue.
  void keep(uint64_t sequence, const Failure& failure) noexcept;
  /// Throws the failure and forgets it, unless its command comes after this place in the queue.
  void raise_up_to(uint64_t sequence);

 private:
  static constexpr uint64_t none = UINT64_MAX;

  std::mutex mutex_;  ///< Guards every change. No other lock is taken under it.
  std::atomic<uint64_t> sequence_ = none;
  cl_int code_ = CL_SUCCESS;
  std::string reason_;
};

}  // namespace weft

#pragma once

#include <atomic>
#include <mutex>

#include "runtime/objects/error.h"

namespace weft {

/// The failure of a command that the application cannot learn of through an event. The next call that waits
/// on the queue returns it. If several commands fail, only the one that was enqueued first is kept.
class UnreportedFailure {
 public:
  /// Stores a failure. `sequence` is the command's position in the queue.
  void keep(uint64_t sequence, const Failure& failure) noexcept;
  /// Throws the stored failure and forgets it, unless its command comes after this position in the queue.
  void raise_up_to(uint64_t sequence);

 private:
  static constexpr uint64_t none = UINT64_MAX;

  std::mutex mutex_;  ///< Guards changes to the members below. No other lock is taken while it is held.
  std::atomic<uint64_t> sequence_ = none;
  cl_int code_ = CL_SUCCESS;
  std::string reason_;
};

}  // namespace weft

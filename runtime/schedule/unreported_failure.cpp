#include "runtime/schedule/unreported_failure.h"

namespace weft {

void UnreportedFailure::keep(uint64_t sequence, const Failure& failure) noexcept {
  const std::scoped_lock lock(mutex_);
  if (sequence >= sequence_) return;
  sequence_ = sequence;
  code_ = failure.code;
  try {
    reason_ = failure.reason;
  } catch (const std::bad_alloc&) {
    reason_.clear();
  }
}

void UnreportedFailure::raise_up_to(uint64_t sequence) {
  if (sequence_ > sequence) return;
  const std::scoped_lock lock(mutex_);
  if (sequence_ > sequence) return;
  sequence_ = none;
  fail(code_, "a command in the queue failed: ", reason_);
}

}  // namespace weft

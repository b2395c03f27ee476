#pragma once

#include "cuda/stream.h"
#include "runtime/programs/variants.h"

namespace weft {

/// Times one of a variant's launches now and then, so that the runtime can tell when it is hot. Nothing waits
/// for the result: a later launch collects it.
class LaunchTimer {
 public:
  template <class Issue>
  void run(Gpu& gpu, cuda::Stream stream, Variant& variant, double items, const Issue& issue) {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock || ++launches_ % (end_ ? collect_every : sample_every) != 0) return issue();
    if (!end_) {
      start_ = std::make_unique<CudaMark>(gpu, stream, true);
      issue();
      end_ = std::make_unique<CudaMark>(gpu, stream, true);
      items_ = items;
      return;
    }
    if (end_->is_passed()) variant.record(items_, std::exchange(end_, {})->time_since(*start_));
    issue();
  }

 private:
  static constexpr uint32_t sample_every = 256;
  static constexpr uint32_t collect_every = 4;

  std::mutex mutex_;
  uint32_t launches_ = sample_every - 2;  ///< The first launch may include loading the code.
  std::unique_ptr<CudaMark> start_;
  std::unique_ptr<CudaMark> end_;
  double items_ = 0;
};

}  // namespace weft

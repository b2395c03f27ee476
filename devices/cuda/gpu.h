#pragma once

#include <atomic>
#include <mutex>

#include "cuda/doorbell.h"

namespace weft {

/// One of CUDA's devices, and its primary context, which Weft shares with any CUDA code in the application.
class Gpu {
 public:
  explicit Gpu(int index);

  int handle() const { return device_; }
  int attribute(cuda::DeviceAttribute name) const;
  /// Such as 90 for compute capability 9.0.
  int capability() const;
  Doorbell& doorbell() { return doorbell_; }

  /// When the GPU passed a timed event, on the clock of now(). Needs the context to be current.
  uint64_t time_of(cuda::Event event);

  /// Makes the context the thread's own for a while. The first use creates it, which takes long.
  class Current {
   public:
    explicit Current(Gpu& gpu);
    Current(const Current&) = delete;
    ~Current();
  };

  /// Calls a function that destroys something, in the context if that still works.
  template <class Handle>
  void destroy(cuda::Result (*function)(Handle), Handle handle) noexcept {
    if (cuda::driver().push_context(context_) != cuda::Result::success) return;
    function(handle);
    cuda::Context popped = nullptr;
    cuda::driver().pop_context(&popped);
  }

 private:
  cuda::Context context();

  int device_ = 0;
  Doorbell doorbell_;
  std::mutex mutex_;
  std::atomic<cuda::Context> context_ = nullptr;
  cuda::Event reference_event_ = nullptr;
  uint64_t reference_time_ = 0;
};

}  // namespace weft

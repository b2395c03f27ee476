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
  uint64_t memory_bytes() const;
  Doorbell& doorbell() { return doorbell_; }

  // See Device.
  bool is_available() const;
  void start();

  /// The time at which the GPU reached a timed event, on the clock of now(). The context must be current.
  uint64_t time_of(cuda::Event event);

  /// Makes the context current on this thread for the lifetime of the object. The first use creates the
  /// context, which is slow.
  class Current {
   public:
    explicit Current(Gpu& gpu);
    Current(const Current&) = delete;
    ~Current();
  };

  /// Calls one of the driver's destroy functions with the context current. Does nothing if the context is
  /// lost.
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
  std::atomic<bool> was_refused_ = false;
  std::mutex mutex_;  ///< Guards the members below. No other lock is taken while it is held.
  std::atomic<cuda::Context> context_ = nullptr;
  // An event, and when it was reached on the clock of now(). Other events are timed against it.
  cuda::Event reference_event_ = nullptr;
  uint64_t reference_time_ = 0;
};

}  // namespace weft

#pragma once

#include "cuda/launch_timer.h"
#include "runtime/device/device.h"

namespace weft {

/// A kernel's PTX, compiled by the driver or taken from the cache, and loaded.
class CudaKernel : public LoadedKernel {
 public:
  CudaKernel(Gpu& gpu, const NativeCode& code);
  CudaKernel(const CudaKernel&) = delete;
  ~CudaKernel() override;

  cuda::Function function() const { return function_; }
  /// As its registers allow.
  size_t max_group_items() const { return max_group_items_; }
  size_t max_local_bytes() const { return max_local_bytes_; }
  size_t private_bytes() const { return private_bytes_; }

  LaunchTimer& timer() const { return timer_; }

 private:
  void describe(const NativeCode& code);

  Gpu& gpu_;
  cuda::Module module_ = nullptr;
  cuda::Function function_ = nullptr;
  size_t max_group_items_ = 0;
  size_t max_local_bytes_ = 0;
  size_t private_bytes_ = 0;
  mutable LaunchTimer timer_;
};

/// What one block can have, if it asks.
size_t max_shared_bytes(const Gpu& gpu);

}  // namespace weft

#pragma once

#include "cuda/gpu.h"
#include "offload/accelerator.h"

namespace weft {

/// A loaded CUDA module. Its machine code comes from the kernel cache, or else NVIDIA's driver compiles the
/// PTX.
class CudaKernel : public AcceleratorKernel {
 public:
  CudaKernel(Gpu& gpu, const NativeCode& code);
  CudaKernel(const CudaKernel&) = delete;
  ~CudaKernel() override;

  cuda::Function function() const { return function_; }
  std::string resources() const override;

 private:
  void read_attributes(const NativeCode& code);

  Gpu& gpu_;
  cuda::Module module_ = nullptr;
  cuda::Function function_ = nullptr;
  size_t registers_ = 0;
};

/// The most shared memory that a CUDA block can opt in to.
size_t max_shared_bytes(const Gpu& gpu);

}  // namespace weft

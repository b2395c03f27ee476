#include "cuda/cuda_accelerator.h"

#include "cuda/graph.h"
#include "cuda/module.h"

namespace weft {

using cuda::check;
using cuda::DeviceAttribute;
using cuda::driver;

namespace {

/// Just under CUDA's limit of 512 KiB for a thread.
constexpr uint64_t max_private_bytes = 500 << 10;

class PinnedBlock : public DeviceMemory::Block {
 public:
  PinnedBlock(Gpu& gpu, size_t size) : gpu_(gpu) {
    const Gpu::Current current(gpu);
    const cuda::Result result = driver().allocate_pinned(&block_, size, cuda::portable_mapped_memory);
    require(result != cuda::Result::out_of_memory, CL_MEM_OBJECT_ALLOCATION_FAILURE, "cannot allocate ", size,
            " bytes of pinned host memory");
    check(result, "allocate pinned memory");
    address_ = reinterpret_cast<uintptr_t>(block_);
  }
  ~PinnedBlock() override { gpu_.destroy(driver().free_pinned, block_); }

 private:
  Gpu& gpu_;
  void* block_ = nullptr;
};

}  // namespace

AcceleratorLimits CudaAccelerator::limits() const {
  const uint64_t threads = static_cast<uint64_t>(gpu_.attribute(DeviceAttribute::multiprocessors)) *
                           gpu_.attribute(DeviceAttribute::threads_per_multiprocessor);
  return {.groups = {INT32_MAX, 65535, 65535},
          .row_pitch = INT32_MAX,
          .inline_bytes = 64 << 10,
          .private_bytes = max_private_bytes,
          .resident_items = threads};
}

std::unique_ptr<AcceleratorKernel> CudaAccelerator::load(const NativeCode& code) {
  return std::make_unique<CudaKernel>(gpu_, code);
}

std::optional<uintptr_t> CudaAccelerator::allocate(size_t size) {
  const Gpu::Current current(gpu_);
  cuda::Address address = 0;
  const cuda::Result result = driver().allocate(&address, size);
  if (result == cuda::Result::out_of_memory) return std::nullopt;
  check(result, "allocate memory");
  return static_cast<uintptr_t>(address);
}

void CudaAccelerator::free(uintptr_t address) noexcept {
  gpu_.destroy(driver().free, cuda::Address{address});
}

std::unique_ptr<DeviceMemory::Block> CudaAccelerator::allocate_pinned(size_t size) {
  return std::make_unique<PinnedBlock>(gpu_, size);
}

bool CudaAccelerator::is_pinned(const void* address) {
  const Gpu::Current current(gpu_);
  unsigned type = 0;  // The query fails for memory that CUDA does not know.
  return driver().pointer_attribute(&type, cuda::pointer_memory_type, cuda::address_of(address)) ==
         cuda::Result::success;
}

Issue CudaAccelerator::capture(const Issue& issue) { return capture_graph(gpu_, issue); }

}  // namespace weft

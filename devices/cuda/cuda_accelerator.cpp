#include "cuda/cuda_accelerator.h"

#include "cuda/graph.h"
#include "cuda/module.h"
#include "cuda/texture.h"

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
    if (driver().allocate_pinned(&block_, size, cuda::portable_mapped_memory) == cuda::Result::success)
      address_ = reinterpret_cast<uintptr_t>(block_);
  }
  ~PinnedBlock() override {
    if (address_ != 0) gpu_.destroy(driver().free_pinned, block_);
  }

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
  auto block = std::make_unique<PinnedBlock>(gpu_, size);
  return block->address() != 0 ? std::move(block) : nullptr;
}

uint64_t CudaAccelerator::room_for_managed() {
  // Otherwise, as on Windows, the host would crash if it touched any managed page while any kernel ran.
  if (gpu_.attribute(DeviceAttribute::concurrent_managed_access) == 0) return 0;
  const Gpu::Current current(gpu_);
  size_t free = 0;
  size_t total = 0;
  check(driver().memory_info(&free, &total), "query the free memory");
  return free;
}

std::optional<uintptr_t> CudaAccelerator::allocate_managed(size_t size) {
  const Gpu::Current current(gpu_);
  cuda::Address address = 0;
  if (driver().allocate_managed(&address, size, cuda::attach_to_all) != cuda::Result::success)
    return std::nullopt;
  return static_cast<uintptr_t>(address);
}

HostMemory CudaAccelerator::kind_of(const void* address) {
  const Gpu::Current current(gpu_);
  unsigned is_managed = 0;  // The query fails for memory that CUDA does not know.
  if (driver().pointer_attribute(&is_managed, cuda::pointer_is_managed, cuda::address_of(address)) !=
      cuda::Result::success)
    return HostMemory::pageable;
  return is_managed != 0 ? HostMemory::managed : HostMemory::pinned;
}

std::unique_ptr<Texture> CudaAccelerator::create_texture(const ImageDescriptor& image, uintptr_t descriptor,
                                                         Texture::Shape shape) {
  return create_cuda_texture(gpu_, image, descriptor, shape);
}

Issue CudaAccelerator::capture(const Issue& issue) { return capture_graph(gpu_, issue); }

}  // namespace weft

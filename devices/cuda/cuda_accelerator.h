#pragma once

#include "cuda/stream.h"

namespace weft {

/// One of NVIDIA's GPUs, as OffloadDevice uses it.
class CudaAccelerator : public Accelerator {
 public:
  /// `index` counts the devices that CUDA lists.
  explicit CudaAccelerator(int index) : gpu_(index), thread_streams_(gpu_, cuda::thread_stream()) {}

  const Gpu& gpu() const { return gpu_; }

  bool is_available() const override { return gpu_.is_available(); }
  void start() override { gpu_.start(); }
  AcceleratorLimits limits() const override;
  std::unique_ptr<AcceleratorKernel> load(const NativeCode& code) override;
  std::optional<uintptr_t> allocate(size_t size) override;
  void free(uintptr_t address) noexcept override;
  std::unique_ptr<DeviceMemory::Block> allocate_pinned(size_t size) override;
  uint64_t room_for_managed() override;
  std::optional<uintptr_t> allocate_managed(size_t size) override;
  HostMemory kind_of(const void* address) override;
  std::unique_ptr<Texture> create_texture(const ImageDescriptor& image, uintptr_t descriptor,
                                          Texture::Shape shape) override;
  std::unique_ptr<CommandStream> open_stream() override { return std::make_unique<QueueStream>(gpu_); }
  CommandStream& transfer_stream() override { return thread_streams_; }
  Issue capture(const Issue& issue) override;

 private:
  Gpu gpu_;
  CudaStream thread_streams_;
};

}  // namespace weft

#pragma once

#include "vulkan/external.h"
#include "vulkan/stream.h"

namespace weft::vulkan {

class VulkanAccelerator : public Accelerator {
 public:
  /// Throws std::runtime_error if the GPU lacks something that Weft needs.
  explicit VulkanAccelerator(VkPhysicalDevice device) : physical_(device) {}

  const PhysicalDevice& physical() const { return physical_; }
  /// The first call opens the GPU, which is slow.
  Gpu& gpu() { return opened().gpu; }

  void start() override;
  AcceleratorLimits limits() const override;
  std::unique_ptr<AcceleratorKernel> load(const NativeCode& code) override;

  std::optional<uintptr_t> allocate(size_t size) override;
  void free(uintptr_t address) noexcept override;
  std::unique_ptr<DeviceMemory::Block> allocate_pinned(size_t size) override;
  bool shares_addresses() const override { return false; }
  bool has_own_address_space() const override { return !physical().is_software(); }
  std::unique_ptr<DeviceMemory::Block> allocate_mapped(size_t size) override;
  HostMemory kind_of(const void* address) override;
  std::unique_ptr<ImportedBlock> import(int descriptor, size_t size) override {
    return import_memory(gpu(), descriptor, size);
  }
  std::unique_ptr<ExternalSemaphore> create_semaphore(Feature kind, bool is_exported) override {
    return create_external_semaphore(gpu(), kind, is_exported);
  }

  std::unique_ptr<CommandStream> open_stream() override { return std::make_unique<VulkanStream>(gpu()); }
  VulkanStream& transfer_stream() override { return opened().transfers; }

 private:
  struct Opened {
    explicit Opened(const PhysicalDevice& physical) : gpu(physical) {}

    Gpu gpu;
    VulkanStream transfers{gpu};
  };

  Opened& opened();

  PhysicalDevice physical_;
  std::mutex mutex_;  ///< Guards the members below. It is taken before the locks of the Gpu's parts.
  std::atomic<Opened*> opened_ = nullptr;
  std::map<uintptr_t, std::unique_ptr<Buffers::Buffer>> allocations_;
};

}  // namespace weft::vulkan

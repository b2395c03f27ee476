#pragma once

#include <map>

#include "offload/staging.h"

namespace weft {

/// An accelerator's memory. Vendors' APIs are slow to allocate, and CUDA waits for the whole GPU when it
/// frees. So released blocks, up to a sixteenth of the memory, are kept for later requests of about their
/// size.
///
/// A driver grants more managed memory than the device has, and can then thrash or hang. So while there is
/// any, the pool keeps all its blocks within what was free.
class MemoryPool : public DeviceMemory {
 public:
  MemoryPool(Accelerator& accelerator, Staging& staging, uint64_t total_bytes)
      : accelerator_(accelerator), staging_(staging), max_spare_bytes_(total_bytes / 16) {}

  std::unique_ptr<Block> allocate(size_t size) override;
  std::unique_ptr<Block> allocate_pinned(size_t size) override { return accelerator_.allocate_pinned(size); }
  bool shares_addresses() const override { return accelerator_.shares_addresses(); }
  bool has_own_address_space() const override { return accelerator_.has_own_address_space(); }
  std::unique_ptr<Block> allocate_mapped(size_t size) override { return accelerator_.allocate_mapped(size); }
  std::unique_ptr<Block> allocate_managed(size_t size) override;
  std::unique_ptr<Texture> create_texture(const ImageDescriptor& image, uintptr_t descriptor,
                                          Texture::Shape shape) override {
    return accelerator_.create_texture(image, descriptor, shape);
  }
  std::unique_ptr<ImportedBlock> import(int descriptor, size_t size) override {
    return accelerator_.import(descriptor, size);
  }
  void upload(uintptr_t to, const void* from, size_t size) override;
  void download(void* to, uintptr_t from, size_t size) override;

 private:
  class PooledBlock;
  class ManagedBlock;

  uintptr_t take(size_t size);
  std::optional<uintptr_t> allocate_new(size_t size);
  void free(uintptr_t address, size_t size) noexcept;
  void give_back(uintptr_t address, size_t size) noexcept;
  void free_spares();

  Accelerator& accelerator_;
  Staging& staging_;
  uint64_t max_spare_bytes_;

  std::mutex mutex_;  ///< Guards the members below. No other lock is taken while it is held.
  std::multimap<size_t, uintptr_t> spares_;  ///< The addresses of the kept blocks, by size.
  uint64_t spare_bytes_ = 0;
  uint64_t allocated_bytes_ = 0;  ///< Of all blocks: managed, spare and in use.
  size_t managed_blocks_ = 0;
  uint64_t budget_ = 0;  ///< The limit of `allocated_bytes_` while there are managed blocks.
};

}  // namespace weft

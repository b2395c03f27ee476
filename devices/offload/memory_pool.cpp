#include "offload/memory_pool.h"

#include <bit>

namespace weft {
namespace {

constexpr size_t least_step = 512;
constexpr size_t page_bytes = 2 << 20;

/// Rounds a request up to one of eight sizes for each power of two, but never by more than a GPU's page.
size_t size_class(size_t size) {
  return round_up(size, std::clamp(std::bit_floor(size) / 8, least_step, page_bytes));
}

}  // namespace

class MemoryPool::PooledBlock : public Block {
 public:
  PooledBlock(MemoryPool& pool, size_t size) : pool_(pool), size_(size) { address_ = pool.take(size); }
  ~PooledBlock() override { pool_.give_back(address_, size_); }

 private:
  MemoryPool& pool_;
  size_t size_;
};

std::unique_ptr<DeviceMemory::Block> MemoryPool::allocate(size_t size) {
  return std::make_unique<PooledBlock>(*this, size_class(size));
}

class MemoryPool::ManagedBlock : public Block {
 public:
  /// The caller holds the pool's lock.
  ManagedBlock(MemoryPool& pool, size_t size) : pool_(pool), size_(size) {
    ++pool.managed_blocks_;
    pool.allocated_bytes_ += size;
  }
  ~ManagedBlock() override {
    if (address_ != 0) pool_.accelerator_.free(address_);
    const std::scoped_lock lock(pool_.mutex_);
    --pool_.managed_blocks_;
    pool_.allocated_bytes_ -= size_;
  }

  bool allocate() { return (address_ = pool_.accelerator_.allocate_managed(size_).value_or(0)) != 0; }

 private:
  MemoryPool& pool_;
  size_t size_;
};

std::unique_ptr<DeviceMemory::Block> MemoryPool::allocate_managed(size_t size) {
  const uint64_t room = accelerator_.room_for_managed();
  std::unique_lock lock(mutex_);
  // The margin is for what the driver allocates by itself, such as code, private memory and textures.
  if (managed_blocks_ == 0) budget_ = allocated_bytes_ + room - room / 16;
  if (size > room || allocated_bytes_ + size > budget_) return nullptr;
  auto block = std::make_unique<ManagedBlock>(*this, size);
  lock.unlock();
  return block->allocate() ? std::move(block) : nullptr;
}

void MemoryPool::upload(uintptr_t to, const void* from, size_t size) {
  CommandStream& stream = accelerator_.transfer_stream();
  staging_.upload(stream, to, static_cast<const uint8_t*>(from), size);
  stream.drain();
}

void MemoryPool::download(void* to, uintptr_t from, size_t size) {
  CommandStream& stream = accelerator_.transfer_stream();
  staging_.download(stream, static_cast<uint8_t*>(to), from, size);
  stream.drain();
}

uintptr_t MemoryPool::take(size_t size) {
  {
    const std::scoped_lock lock(mutex_);
    if (const auto spare = spares_.extract(size)) {
      spare_bytes_ -= size;
      return spare.mapped();
    }
  }
  std::optional<uintptr_t> address = allocate_new(size);
  if (!address) {
    free_spares();
    address = allocate_new(size);
  }
  if (!address) fail(CL_MEM_OBJECT_ALLOCATION_FAILURE, "cannot allocate ", size, " bytes of device memory");
  return *address;
}

std::optional<uintptr_t> MemoryPool::allocate_new(size_t size) {
  const std::optional<uintptr_t> address = accelerator_.allocate(size);
  if (!address) return std::nullopt;
  std::unique_lock lock(mutex_);
  allocated_bytes_ += size;
  if (managed_blocks_ == 0 || allocated_bytes_ <= budget_) return address;
  lock.unlock();
  free(*address, size);
  return std::nullopt;
}

void MemoryPool::free(uintptr_t address, size_t size) noexcept {
  accelerator_.free(address);
  const std::scoped_lock lock(mutex_);
  allocated_bytes_ -= size;
}

void MemoryPool::give_back(uintptr_t address, size_t size) noexcept try {
  if (size > max_spare_bytes_) return free(address, size);
  std::unique_lock lock(mutex_);
  if (spare_bytes_ + size > max_spare_bytes_) {
    // Emptying the pool lets the sizes that are in use now replace those that no longer are.
    lock.unlock();
    free_spares();
    lock.lock();
  }
  spares_.emplace(size, address);
  spare_bytes_ += size;
} catch (const std::bad_alloc&) {
  free(address, size);
}

void MemoryPool::free_spares() {
  std::unique_lock lock(mutex_);
  const auto spares = std::exchange(spares_, {});
  spare_bytes_ = 0;
  lock.unlock();
  for (const auto& [size, address] : spares) free(address, size);
}

}  // namespace weft

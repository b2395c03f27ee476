#include "runtime/memory/residency.h"

#include <algorithm>
#include <bit>

#include "support/pages.h"

namespace weft {
namespace {

constexpr uint64_t host_bit = 1;

}  // namespace

Residency::Residency(uint8_t* host, size_t size, bool is_reserved, std::span<DeviceMemory* const> memories)
    : host_(host), size_(size), is_reserved_(is_reserved), ranges_{{0, 0}, {size, 0}} {
  for (DeviceMemory* memory : memories) replicas_.push_back({memory});
}

void Residency::adopt(DeviceMemory* memory, std::unique_ptr<DeviceMemory::Block> block) noexcept {
  std::ranges::find(replicas_, memory, &Replica::memory)->block = std::move(block);
  ranges_.begin()->second = bit_of(memory);
}

uintptr_t Residency::address_in(DeviceMemory* memory) {
  if (memory == nullptr) return reinterpret_cast<uintptr_t>(host_);
  const std::scoped_lock lock(mutex_);
  return replica_of(bit_of(memory)).block->address();
}

void Residency::acquire(DeviceMemory* memory, size_t first, size_t end, Intent intent) {
  if (first == end) return;
  const Holders own = bit_of(memory);
  const std::scoped_lock lock(mutex_);
  if (intent != Intent::read) version_.store(version() + 1, std::memory_order_relaxed);
  if (ranges_.size() == 2 && ranges_.begin()->second == own)
    return;  // The usual case: only this copy is valid.
  auto range = split_at(first);
  for (const auto last = split_at(end); range != last; ++range) {
    Holders& holders = range->second;
    if (own == host_bit) commit(range);
    if (intent != Intent::overwrite && holders != 0 && (holders & own) == 0) fetch(range, own);
    if (intent != Intent::read) holders &= intent == Intent::mirror ? host_bit : 0;
    holders |= own;
  }
  // Merge adjacent ranges that have the same holders.
  for (range = ranges_.find(first); range->first <= end && range->first != size_;) {
    const bool joins = range != ranges_.begin() && std::prev(range)->second == range->second;
    range = joins ? ranges_.erase(range) : std::next(range);
  }
}

size_t Residency::bytes_missing(DeviceMemory* memory, size_t first, size_t end) {
  const Holders own = bit_of(memory);
  const std::scoped_lock lock(mutex_);
  size_t missing = 0;
  for (auto range = std::prev(ranges_.upper_bound(first)); range->first < std::min(end, size_); ++range) {
    if (range->second != 0 && (range->second & own) == 0)
      missing += std::min(std::next(range)->first, end) - std::max(range->first, first);
  }
  return missing;
}

Residency::Holders Residency::bit_of(const DeviceMemory* memory) const {
  if (memory == nullptr) return host_bit;
  return Holders{2} << (std::ranges::find(replicas_, memory, &Replica::memory) - replicas_.begin());
}

Residency::Replica& Residency::replica_of(Holders holders) {
  Replica& replica = replicas_.at(std::countr_zero(holders >> 1));
  if (!replica.block) replica.block = replica.memory->allocate(size_);
  return replica;
}

Residency::Ranges::iterator Residency::split_at(size_t offset) {
  const auto holder = std::prev(ranges_.upper_bound(offset));
  return ranges_.try_emplace(holder, offset, holder->second);
}

void Residency::commit(Ranges::iterator range) {
  if (is_reserved_ && (range->second & host_bit) == 0)
    commit_pages(host_ + range->first, std::next(range)->first - range->first);
}

/// Copies a range to the wanted holder. A copy between two devices goes through the host's.
void Residency::fetch(Ranges::iterator range, Holders wanted) {
  auto& [first, holders] = *range;
  const size_t size = std::next(range)->first - first;
  if ((holders & host_bit) == 0) {
    commit(range);
    const Replica& source = replica_of(holders);
    source.memory->download(host_ + first, source.block->address() + first, size);
    holders |= host_bit;
  }
  if (wanted == host_bit) return;
  const Replica& target = replica_of(wanted);
  target.memory->upload(target.block->address() + first, host_ + first, size);
}

}  // namespace weft

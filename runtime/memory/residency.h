#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <span>
#include <vector>

#include "runtime/device/device_memory.h"

namespace weft {

/// What a command does with the bytes that it accesses.
enum class Intent : uint8_t {
  read,
  update,     ///< Reads, writes, or both.
  overwrite,  ///< Writes every byte, so the old values need not be fetched.
  mirror,     ///< Copies from the host's copy, which therefore stays up to date.
};

/// Tracks which copies of a memory object's data are up to date: the host's, and one in each device's memory.
/// It tracks byte ranges, so that devices can work on different parts of a buffer at once.
///
/// In every function, a null DeviceMemory stands for the host's memory.
class Residency {
 public:
  /// No copy is up to date at first, so bytes that were never written are never transferred.
  /// With `is_reserved`, the host's pages are committed as they are needed.
  Residency(uint8_t* host, size_t size, bool is_reserved, std::span<DeviceMemory* const> memories);

  /// Before any other call: makes a block the copy in its memory, and the only one that is up to date.
  void adopt(DeviceMemory* memory, std::unique_ptr<DeviceMemory::Block> block) noexcept;
  /// The address of the copy in this memory. A device's copy is allocated at the first call.
  uintptr_t address_in(DeviceMemory* memory);
  /// Brings bytes [first, end) of one copy up to date, unless they will be overwritten, and invalidates the
  /// other copies if they will be written. Commands that wrote those bytes in another copy must have ended.
  void acquire(DeviceMemory* memory, size_t first, size_t end, Intent intent);
  /// The number of bytes in [first, end) that a read would have to fetch from another copy.
  size_t bytes_missing(DeviceMemory* memory, size_t first, size_t end);
  /// Counts the calls of `acquire` for writing.
  uint64_t version() const { return version_.load(std::memory_order_relaxed); }

 private:
  using Holders =
      uint64_t;  ///< The copies that are up to date: bit 0 for the host's, and one for each replica.
  using Ranges = std::map<size_t, Holders>;

  struct Replica {
    DeviceMemory* memory;
    std::unique_ptr<DeviceMemory::Block> block;
  };

  Holders bit_of(const DeviceMemory* memory) const;
  Replica& replica_of(Holders holders);
  Ranges::iterator split_at(size_t offset);
  void commit(Ranges::iterator range);
  void fetch(Ranges::iterator range, Holders wanted);

  uint8_t* host_;
  size_t size_;
  bool is_reserved_;
  std::atomic<uint64_t> version_ = 0;
  std::mutex mutex_;  ///< Guards the members below. It is held during transfers.
  std::vector<Replica> replicas_;
  Ranges ranges_;  ///< By start offset. Each ends where the next starts, and a sentinel starts at `size_`.
};

}  // namespace weft

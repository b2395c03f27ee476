#pragma once

#include <map>
#include <mutex>
#include <span>
#include <vector>

#include "runtime/device/device_memory.h"

namespace weft {

enum class Intent : uint8_t {
  read,
  update,     ///< Reads, writes, or both.
  overwrite,  ///< Needs none of the old bytes.
  mirror,     ///< Like `update`, but writes only what the host's copy has, which so stays up to date.
};

/// Keeps track of which copies of some host memory are up to date: the host's own, and one in each device's
/// memory. It does so by ranges, so that devices can work on different parts of a buffer at once.
///
/// A null DeviceMemory stands for the host's.
class Residency {
 public:
  /// Nothing is known of the bytes at first, so nothing is copied until they have been written.
  Residency(uint8_t* host, size_t size, std::span<DeviceMemory* const> memories);

  /// Where a copy starts. It is allocated at the first call.
  uintptr_t address_in(DeviceMemory* memory);
  /// Readies bytes [first, end) of a copy for a use. Whatever wrote another copy must have ended.
  void acquire(DeviceMemory* memory, size_t first, size_t end, Intent intent);
  /// How many of those bytes a read would have to fetch from another copy.
  size_t bytes_missing(DeviceMemory* memory, size_t first, size_t end);

 private:
  using Holders = uint64_t;  ///< Bit 0 for the host, and a bit for each of `replicas_`.
  using Ranges = std::map<size_t, Holders>;

  struct Replica {
    DeviceMemory* memory;
    std::unique_ptr<DeviceMemory::Block> block;
  };

  Holders bit_of(const DeviceMemory* memory) const;
  Replica& replica_of(Holders holders);
  Ranges::iterator split_at(size_t offset);
  void fetch(Ranges::iterator range, Holders wanted);

  uint8_t* host_;
  size_t size_;
  std::mutex mutex_;
  std::vector<Replica> replicas_;
  Ranges ranges_;  ///< Each reaches to the next. The last starts at `size_`.
};

}  // namespace weft

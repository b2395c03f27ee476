#pragma once

#include <map>
#include <mutex>

#include "runtime/memory/tracking.h"

namespace weft {

/// A context's shared virtual memory: allocations that have the same address on the host and on every device.
class SharedMemory {
 public:
  /// `pinner` is one of the context's device memories that shares addresses, or null if it has none.
  explicit SharedMemory(DeviceMemory* pinner) : pinner_(pinner) {}

  /// The memory is managed by `home` if that is not null and has room. Otherwise it stays on the host, where
  /// devices access it over the bus. Checks count it as initialised if the host may write it without a
  /// command. A pointer just past its end is never the start of another allocation.
  void* allocate(size_t size, size_t alignment, DeviceMemory* home, bool is_open_to_host);
  /// Does nothing for an address that `allocate` did not return.
  void free(const void* address);
  /// The number of bytes from an address to the end of its allocation. Zero if it is in none.
  size_t bytes_from(const void* address) const;

  void note_map(const void* address, size_t size);
  /// Returns the size of the last map at this address, or zero.
  size_t note_unmap(const void* address);

 private:
  struct Block {
    HostBlock memory;
    size_t size;
    Tracking tracking;
  };

  DeviceMemory* pinner_;
  mutable std::mutex mutex_;                                  ///< Guards the members below.
  std::map<const void*, Block, std::greater<>> allocations_;  ///< By start address.
  std::map<const void*, size_t> mapped_;
};

}  // namespace weft

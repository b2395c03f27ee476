#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace weft::generator {

/// Memory between two guard regions, at which any access faults.
class GuardedMemory {
 public:
  /// One end of the bytes meets its guard, since a page is the least that can be protected.
  GuardedMemory(size_t bytes, bool guard_at_end);
  GuardedMemory(const GuardedMemory&) = delete;
  ~GuardedMemory();

  std::span<uint8_t> bytes() const { return bytes_; }
  /// Whether the bytes next to the other end are as they were.
  bool is_margin_intact() const;

 private:
  size_t mapped_bytes_;
  uint8_t* mapping_;
  std::span<uint8_t> bytes_;
  std::span<uint8_t> margin_;
};

}  // namespace weft::generator

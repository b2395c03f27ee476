#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace weft::generator {

/// An allocation between two guard regions. Any access to a guard region faults.
class GuardedMemory {
 public:
  /// Protection works on whole pages, so only one end of the allocation can touch its guard region. The other
  /// end gets a margin filled with a known value.
  GuardedMemory(size_t bytes, bool guard_at_end);
  GuardedMemory(const GuardedMemory&) = delete;
  ~GuardedMemory();

  std::span<uint8_t> bytes() const { return bytes_; }
  /// True if nothing has overwritten the margin.
  bool is_margin_intact() const;

 private:
  size_t mapped_bytes_;
  uint8_t* mapping_;
  std::span<uint8_t> bytes_;
  std::span<uint8_t> margin_;
};

}  // namespace weft::generator

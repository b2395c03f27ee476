#pragma once

#include <array>
#include <cstdint>

namespace weft {

/// The work-items that run as one vector: `rows` consecutive local ids in y, each with `lanes` in x.
struct Gang {
  unsigned lanes = 1;
  unsigned rows = 1;
  // The planner alone sets these, to see what other launches would cost.
  unsigned lane_dimension = 0;
  bool spans_groups = false;  ///< Each lane is in a group of its own.

  unsigned width() const { return lanes * rows; }
};

/// How a work-group is tiled with gangs.
struct Tiling {
  Gang gang;
  std::array<uint32_t, 3> local_size{};  ///< Zeros if it is known only at run time.
  bool flat = false;                     ///< The group counts as one row, in the order of linear local ids.
};

inline constexpr unsigned cache_line_bytes = 64;

/// What the vectoriser must know of a processor.
struct VectorUnit {
  unsigned bits = 128;
  unsigned registers = 16;
  bool mask_registers = false;  ///< Also means masked access to elements of any size, and scatters.
  bool masked_memory = false;   ///< For elements of 32 and 64 bits.
  bool gathers = false;         ///< For elements of 32 and 64 bits.
  bool long_conversions =
      false;  ///< Between vectors of doubles and of 64-bit integers, which it can multiply.
};

}  // namespace weft

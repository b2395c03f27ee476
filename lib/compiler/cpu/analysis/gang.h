#pragma once

#include <array>
#include <cstdint>

#include "target/isa.h"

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

}  // namespace weft

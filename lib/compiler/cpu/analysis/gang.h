#pragma once

#include <array>
#include <cstdint>

#include "target/isa.h"

namespace weft {

/// A *gang* is the set of work-items that run as one vector: `lanes` consecutive local ids in x, for each of
/// `rows` consecutive local ids in y.
struct Gang {
  unsigned lanes = 1;
  unsigned rows = 1;
  // Only the planner sets the next two, to estimate the cost of other arrangements of the launch.
  unsigned lane_dimension = 0;
  bool spans_groups = false;  ///< Each lane belongs to a different work-group.

  unsigned width() const { return lanes * rows; }
};

/// How a work-group is tiled with gangs.
struct Tiling {
  Gang gang;
  std::array<uint32_t, 3> local_size{};  ///< Zeros if it is known only at run time.
  /// The work-group is tiled as a single row, in the order of linear local ids.
  bool flat = false;
};

}  // namespace weft

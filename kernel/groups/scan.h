// The inclusive sub-group scan that reductions and other scans are built from. For files that are compiled
// for each scalar TYPE.
#pragma once

#include "operations.h"
#include "shuffle.h"

/// Visits the powers of two below the sub-group size. The compiler drops the code for the others.
#define FOR_EACH_STEP(step) \
  _Pragma("unroll") for (uint step = 1; step < 128; step *= 2) if (step < __weft_sub_group_size())

/// An inclusive scan in which every lane takes part, so that each step is a shuffle by a constant distance.
INLINE TYPE scan_all(Operation operation, TYPE x) {
  converge_lanes();
  FOR_EACH_STEP(step) {
    const TYPE lower = from_lane(x, __weft_lane() - step);
    x = __weft_lane() >= step ? combine(operation, lower, x) : x;
  }
  return x;
}

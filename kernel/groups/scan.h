// The scan that collectives are made from, in a file that is compiled for each scalar TYPE.
#pragma once

#include "operations.h"
#include "shuffle.h"

/// The steps beyond the sub-group's size vanish once that is known.
#define FOR_EACH_STEP(step) \
  _Pragma("unroll") for (uint step = 1; step < 32; step *= 2) if (step < __weft_sub_group_size())

/// When every work-item takes part, each step is a fixed shuffle.
INLINE TYPE scan_all(Operation operation, TYPE x) {
  gather_lanes();
  FOR_EACH_STEP(step) {
    const TYPE lower = from_lane(x, __weft_lane() - step);
    x = __weft_lane() >= step ? combine(operation, lower, x) : x;
  }
  return x;
}

// The functions that store a second result through a pointer.
#pragma once

#include "gentype.h"

/// Defines `name` for each address space. `compute` takes a private pointer.
#define WITH_SECOND_RESULT(name, compute, type) \
  FOR_EACH_WRITABLE_SPACE(STORE_SECOND_RESULT, name, compute, type)

#define STORE_SECOND_RESULT(space, name, compute, type) \
  OVERLOAD gentype name(gentype x, space type* out) {   \
    type second;                                        \
    const gentype first = compute(x, &second);          \
    *out = second;                                      \
    return first;                                       \
  }

// Macros for the maths functions that store a second result through a pointer, such as frexp and sincos.
#pragma once

#include "gentype.h"

/// Defines an overload of `name` for each writable address space. They call `compute`, which takes a private
/// pointer.
#define WITH_SECOND_RESULT(name, compute, type) \
  FOR_EACH_WRITABLE_SPACE(STORE_SECOND_RESULT, name, compute, type)

#define STORE_SECOND_RESULT(space, name, compute, type) \
  OVERLOAD gentype name(gentype x, space type* out) {   \
    type second;                                        \
    const gentype first = compute(x, &second);          \
    *out = second;                                      \
    return first;                                       \
  }

// The operations of reductions and scans. For files that are compiled for each scalar TYPE.
#pragma once

#include "group.h"
#include "type_traits.h"

/// Always passed as a constant, so that only one case of each switch remains after inlining.
typedef enum { ADD, MUL, MIN, MAX, AND, OR, XOR } Operation;

INLINE TYPE combine(Operation operation, TYPE x, TYPE y) {
  switch (operation) {
    case MIN: return __builtin_elementwise_min(x, y);
    case MAX: return __builtin_elementwise_max(x, y);
#if IS_FLOAT(TYPE)
    case MUL: return x * y;
    default: return x + y;
#else
    case AND: return x & y;
    case OR: return x | y;
    case XOR: return x ^ y;
    // These use unsigned arithmetic, so that overflow is defined.
    case MUL: return (ulong)x * (ulong)y;
    default: return (ulong)x + (ulong)y;
#endif
  }
}

INLINE TYPE identity(Operation operation) {
  switch (operation) {
#if IS_FLOAT(TYPE)
    case MIN: return INFINITY;
    case MAX: return -INFINITY;
#else
    case MIN: return HIGHEST(TYPE);
    case MAX: return LOWEST(TYPE);
    case AND: return (TYPE)-1;
#endif
    case MUL: return 1;
    default: return 0;
  }
}

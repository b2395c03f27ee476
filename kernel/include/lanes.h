// Macros that let the same code handle scalars and vectors, in a file that is compiled once for each WIDTH.
//
// Operators need no macros: a true comparison gives 1 for scalars and -1 in a vector's lanes, and `?:`, `!`,
// `&&` and `||` accept both. In a vector `?:`, the condition's elements must be as wide as the operands'.
#pragma once

#include "overloads.h"

#if WIDTH == 1
#define WIDTH_SUFFIX
#define CONVERT(type, x) ((type)(x))
#define LANE(x, index) (x)
#define ANY(condition) (condition)
#else
#define WIDTH_SUFFIX WIDTH
/// Converts each lane as a C cast would.
#define CONVERT(type, x) __builtin_convertvector(x, type)
#define LANE(x, index) (x)[index]
/// True if a comparison is true in any lane.
#define ANY(condition) (__builtin_reduce_or(condition) < 0)
#endif

/// The vector type with WIDTH elements of `type`, or `type` itself if WIDTH is 1.
#define VECTOR(type) PASTE(type, WIDTH_SUFFIX)
#define AS(type, x) __builtin_astype(x, type)
#define FOR_EACH_LANE(index) _Pragma("unroll") for (int index = 0; index < WIDTH; ++index)

typedef VECTOR(int) intn;
typedef VECTOR(uint) uintn;
typedef VECTOR(half) halfn;
typedef VECTOR(float) floatn;
typedef VECTOR(double) doublen;

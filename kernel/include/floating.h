// Basic operations on a floating-point `gentype`, for use inside the built-in library.
#pragma once

#include "gentype.h"

#if BITS(TYPE) == 16
#define FRACTION_BITS 10
#elif BITS(TYPE) == 32
#define FRACTION_BITS 23
#else
#define FRACTION_BITS 52
#endif

#define EXPONENT_BIAS ((1 << (BITS(TYPE) - FRACTION_BITS - 2)) - 1)
#define HIDDEN_BIT ((UNSIGNED(TYPE))1 << FRACTION_BITS)
#define SMALLEST_NORMAL AS(sgentype, (UNSIGNED(TYPE))HIDDEN_BIT)
#define INF K(INFINITY)

/// Returns a * b + c, as an FMA if the target has one. Callers must be accurate with or without fusion.
static inline gentype mul_add(gentype a, gentype b, gentype c) {
#pragma OPENCL FP_CONTRACT ON
  return a * b + c;
}

static inline gentype magnitude(gentype x) { return __builtin_elementwise_abs(x); }
static inline gentype with_sign(gentype x, gentype sign) { return __builtin_elementwise_copysign(x, sign); }
static inline gentype square_root(gentype x) { return __builtin_elementwise_sqrt(x); }

static inline ugentype sign_of(gentype x) { return bits_of(x) & (ugentype)SIGN_BIT; }
static inline gentype flip_sign(gentype x, ugentype sign) { return from_bits(bits_of(x) ^ sign); }

static inline mask is_nan(gentype x) { return x != x; }
static inline mask is_infinite(gentype x) { return magnitude(x) == INF; }
static inline mask is_finite(gentype x) { return magnitude(x) < INF; }
static inline mask has_sign(gentype x) { return AS(igentype, x) < (igentype)0; }

// The maths functions for half that are computed in float.
//
// Rounding the float result to half adds at most 0.5 ulp, which the error bounds allow. It does not change a
// result that must be exact.
//
// For each WIDTH in: 1 2 3 4 8 16
#define TYPE half
#include "floating.h"
#include "two_results.h"

static inline floatn widened(halfn x) { return CONVERT(floatn, x); }
static inline halfn narrowed(floatn x) { return CONVERT(halfn, x); }

#define UNARY(name)               \
  OVERLOAD floatn name(floatn x); \
  OVERLOAD halfn name(halfn x) { return narrowed(name(widened(x))); }

#define BINARY(name)                        \
  OVERLOAD floatn name(floatn x, floatn y); \
  OVERLOAD halfn name(halfn x, halfn y) { return narrowed(name(widened(x), widened(y))); }

#define WITH_INTEGER(name)                \
  OVERLOAD floatn name(floatn x, intn n); \
  OVERLOAD halfn name(halfn x, intn n) { return narrowed(name(widened(x), n)); }

// clang-format off
UNARY(ceil) UNARY(floor) UNARY(rint) UNARY(round) UNARY(trunc) UNARY(logb)
UNARY(exp) UNARY(exp2) UNARY(exp10) UNARY(expm1) UNARY(log) UNARY(log2) UNARY(log10) UNARY(log1p)
UNARY(sin) UNARY(cos) UNARY(tan) UNARY(sinpi) UNARY(cospi) UNARY(tanpi)
UNARY(asin) UNARY(acos) UNARY(atan) UNARY(asinpi) UNARY(acospi) UNARY(atanpi)
UNARY(sinh) UNARY(cosh) UNARY(tanh) UNARY(asinh) UNARY(acosh) UNARY(atanh)
UNARY(cbrt) UNARY(rsqrt) UNARY(erf) UNARY(erfc) UNARY(tgamma) UNARY(lgamma)
BINARY(atan2) BINARY(atan2pi) BINARY(fmod) BINARY(remainder) BINARY(hypot) BINARY(pow) BINARY(powr)
WITH_INTEGER(ldexp) WITH_INTEGER(pown) WITH_INTEGER(rootn)

#if WIDTH > 1
OVERLOAD halfn ldexp(halfn x, int n) { return ldexp(x, (intn)n); }
#endif
// clang-format on

OVERLOAD intn ilogb(floatn x);
OVERLOAD intn ilogb(halfn x) { return ilogb(widened(x)); }

/// Defines `name`_in_float, for a function whose pointer result is a `type` for half and a `wide_type` for
/// float.
#define TWO_RESULTS_IN_FLOAT(name, type, wide_type)                    \
  OVERLOAD floatn name(floatn x, private wide_type* second);           \
  static inline halfn name##_in_float(halfn x, private type* second) { \
    wide_type wide;                                                    \
    const floatn first = name(widened(x), &wide);                      \
    *second = CONVERT(type, wide);                                     \
    return narrowed(first);                                            \
  }

TWO_RESULTS_IN_FLOAT(frexp, intn, intn)
TWO_RESULTS_IN_FLOAT(lgamma_r, intn, intn)
TWO_RESULTS_IN_FLOAT(modf, halfn, floatn)
TWO_RESULTS_IN_FLOAT(sincos, halfn, floatn)
TWO_RESULTS_IN_FLOAT(fract, halfn, floatn)

static inline halfn fract_below_one(halfn x, private halfn* whole) {
  return at_most(fract_in_float(x, whole), K(0x1.ffcp-1));
}

WITH_SECOND_RESULT(frexp, frexp_in_float, intn)
WITH_SECOND_RESULT(lgamma_r, lgamma_r_in_float, intn)
WITH_SECOND_RESULT(modf, modf_in_float, halfn)
WITH_SECOND_RESULT(sincos, sincos_in_float, halfn)
WITH_SECOND_RESULT(fract, fract_below_one, halfn)

#define REMQUO(space)                                               \
  OVERLOAD floatn remquo(floatn x, floatn y, space intn* quotient); \
  OVERLOAD halfn remquo(halfn x, halfn y, space intn* quotient) {   \
    return narrowed(remquo(widened(x), widened(y), quotient));      \
  }
FOR_EACH_WRITABLE_SPACE(REMQUO)

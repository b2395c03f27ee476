// OpenCL C's geometric functions: dot, cross, length, distance and normalize.
//
// For each TYPE in: float double
// For each WIDTH in: 1 2 3 4
#include "floating.h"

// A sum of squares below SMALL_SUM may have lost precision to underflow. Scaling the vector by ENLARGE brings
// such a sum into range, and scaling by REDUCE does the same for a sum that overflowed.
#if BITS(TYPE) == 32
#define SMALL_SUM 0x1p-100f
#define ENLARGE 0x1p100f
#define REDUCE 0x1p-66f
#else
#define SMALL_SUM 0x1p-900
#define ENLARGE 0x1p600
#define REDUCE 0x1p-514
#endif

OVERLOAD sgentype dot(gentype a, gentype b) {
#pragma OPENCL FP_CONTRACT ON
  sgentype sum = LANE(a, 0) * LANE(b, 0);
  FOR_EACH_LANE(i) sum = i == 0 ? sum : LANE(a, i) * LANE(b, i) + sum;
  return sum;
}

// cross uses no FMA, so that parallel vectors give exactly zero.
#if WIDTH == 3
OVERLOAD gentype cross(gentype a, gentype b) { return a.yzx * b.zxy - a.zxy * b.yzx; }
#elif WIDTH == 4
OVERLOAD gentype cross(gentype a, gentype b) { return (gentype)(a.yzx * b.zxy - a.zxy * b.yzx, 0); }
#endif

#if WIDTH == 1

OVERLOAD sgentype length(gentype p) { return magnitude(p); }
OVERLOAD gentype normalize(gentype p) { return p == 0 || is_nan(p) ? p : with_sign(1, p); }

#else

/// Returns the length without scaling. Accurate only if the sum of squares neither overflows nor underflows.
static sgentype plain_length(gentype p) { return __builtin_elementwise_sqrt(dot(p, p)); }

OVERLOAD sgentype length(gentype p) {
  if (__weft_relaxed_math()) return plain_length(p);
  const sgentype sum = dot(p, p);
  const sgentype scale = sum < SMALL_SUM ? ENLARGE : sum == INF ? REDUCE : 1;
  const sgentype unscale = sum < SMALL_SUM ? 1 / ENLARGE : sum == INF ? 1 / REDUCE : 1;
  return plain_length(p * scale) * unscale;
}

static RARE gentype normalize_extreme(gentype p) {
  if (ANY(is_infinite(p))) {
    p = with_sign(is_infinite(p) ? K(1) : K(0), p);
    return p / plain_length(p);
  }
  // For a huge vector, multiply by REDUCE after dividing, so that its small lanes do not underflow.
  return dot(p, p) < 1 ? p * ENLARGE / plain_length(p * ENLARGE) : p / plain_length(p * REDUCE) * REDUCE;
}

OVERLOAD gentype normalize(gentype p) {
  const sgentype sum = dot(p, p);
  if (!__weft_relaxed_math() && (sum == INF || (sum < SMALL_SUM && ANY(p != K(0)))))
    return normalize_extreme(p);
  return p * (sum == 0 ? 1 : 1 / __builtin_elementwise_sqrt(sum));
}

#endif

OVERLOAD sgentype distance(gentype a, gentype b) { return length(a - b); }

#if BITS(TYPE) == 32

OVERLOAD float fast_length(gentype p) { return half_sqrt(dot(p, p)); }
OVERLOAD float fast_distance(gentype a, gentype b) { return fast_length(a - b); }
OVERLOAD gentype fast_normalize(gentype p) {
  const float sum = dot(p, p);
  return p * (sum < FLT_MIN ? 1 : half_rsqrt(sum));
}

// The half versions compute in float, which holds any product of two halves exactly.
static floatn widen(halfn x) { return CONVERT(floatn, x); }

OVERLOAD half dot(halfn a, halfn b) { return dot(widen(a), widen(b)); }
OVERLOAD half length(halfn p) { return length(widen(p)); }
OVERLOAD half distance(halfn a, halfn b) { return distance(widen(a), widen(b)); }
OVERLOAD halfn normalize(halfn p) { return CONVERT(halfn, normalize(widen(p))); }
#if WIDTH >= 3
OVERLOAD halfn cross(halfn a, halfn b) { return CONVERT(halfn, cross(widen(a), widen(b))); }
#endif

#endif

// OpenCL C's common functions: min, max, clamp, mix, step and others, for floating-point types.
//
// For each TYPE in: half float double
// For each WIDTH in: 1 2 3 4 8 16
#include "floating.h"

// The specification leaves min and max undefined for NaNs, but defines clamp in terms of fmin and fmax.
OVERLOAD gentype min(gentype x, gentype y) { return at_most(x, y); }
OVERLOAD gentype max(gentype x, gentype y) { return at_least(x, y); }
OVERLOAD gentype clamp(gentype x, gentype low, gentype high) {
  return __builtin_elementwise_min(__builtin_elementwise_max(x, low), high);
}

OVERLOAD gentype degrees(gentype angle) { return angle * K(180 / M_PI); }
OVERLOAD gentype radians(gentype angle) { return angle * K(M_PI / 180); }

OVERLOAD gentype mix(gentype x, gentype y, gentype weight) { return mul_add(y - x, weight, x); }
OVERLOAD gentype step(gentype edge, gentype x) { return x < edge ? K(0) : K(1); }

OVERLOAD gentype smoothstep(gentype start, gentype end, gentype x) {
  const gentype t = at_most(at_least((x - start) / (end - start), K(0)), K(1));
  return t * t * mul_add(t, K(-2), K(3));
}

OVERLOAD gentype sign(gentype x) { return is_nan(x) ? K(0) : with_sign(x == K(0) ? (gentype)0 : K(1), x); }

#if WIDTH > 1
OVERLOAD gentype min(gentype x, sgentype y) { return min(x, (gentype)y); }
OVERLOAD gentype max(gentype x, sgentype y) { return max(x, (gentype)y); }
OVERLOAD gentype clamp(gentype x, sgentype low, sgentype high) {
  return clamp(x, (gentype)low, (gentype)high);
}
OVERLOAD gentype mix(gentype x, gentype y, sgentype weight) { return mix(x, y, (gentype)weight); }
OVERLOAD gentype step(sgentype edge, gentype x) { return step((gentype)edge, x); }
OVERLOAD gentype smoothstep(sgentype start, sgentype end, gentype x) {
  return smoothstep((gentype)start, (gentype)end, x);
}
#endif

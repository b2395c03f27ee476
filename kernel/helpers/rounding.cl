// libm's rounding functions, fmin and fmax, for processors that have no instructions for them.
//
// For each TYPE in: float double
#define WIDTH 1
#include "floating.h"
#include "helper.h"

#if BITS(TYPE) == 32
#define C_HELPER(name) HELPER(name##f)
#else
#define C_HELPER(name) HELPER(name)
#endif

/// Every number of at least this magnitude is an integer, so adding and subtracting it rounds to an integer.
#define INTEGRAL_FROM ((gentype)HIDDEN_BIT)

static gentype nearest(gentype x) {
  return magnitude(x) < INTEGRAL_FROM ? with_sign(magnitude(x) + INTEGRAL_FROM - INTEGRAL_FROM, x) : x;
}
static gentype below(gentype x) { return nearest(x) > x ? nearest(x) - 1 : nearest(x); }

gentype C_HELPER(rint)(gentype x) { return nearest(x); }
gentype C_HELPER(nearbyint)(gentype x) { return nearest(x); }
gentype C_HELPER(roundeven)(gentype x) { return nearest(x); }
gentype C_HELPER(floor)(gentype x) { return below(x); }
gentype C_HELPER(ceil)(gentype x) { return -below(-x); }
gentype C_HELPER(trunc)(gentype x) { return with_sign(below(magnitude(x)), x); }

gentype C_HELPER(fmin)(gentype x, gentype y) { return is_nan(x) ? y : at_most(x, y); }
gentype C_HELPER(fmax)(gentype x, gentype y) { return is_nan(x) ? y : at_least(x, y); }

// Rounding, minimum and maximum, for processors without instructions for them.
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

/// From this magnitude on, every number is whole. So adding it rounds.
#define WHOLE ((gentype)HIDDEN_BIT)

static gentype nearest(gentype x) {
  return magnitude(x) < WHOLE ? with_sign(magnitude(x) + WHOLE - WHOLE, x) : x;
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

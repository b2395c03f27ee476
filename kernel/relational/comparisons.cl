// The relational functions that compare or classify floating-point values.
//
// For each TYPE in: half float double
// For each WIDTH in: 1 2 3 4 8 16
#include "floating.h"

OVERLOAD mask isequal(gentype x, gentype y) { return x == y; }
OVERLOAD mask isnotequal(gentype x, gentype y) { return x != y; }
OVERLOAD mask isgreater(gentype x, gentype y) { return x > y; }
OVERLOAD mask isgreaterequal(gentype x, gentype y) { return x >= y; }
OVERLOAD mask isless(gentype x, gentype y) { return x < y; }
OVERLOAD mask islessequal(gentype x, gentype y) { return x <= y; }
OVERLOAD mask islessgreater(gentype x, gentype y) { return (x < y) | (x > y); }
OVERLOAD mask isordered(gentype x, gentype y) { return (x == x) & (y == y); }
OVERLOAD mask isunordered(gentype x, gentype y) { return is_nan(x) | is_nan(y); }

OVERLOAD mask isfinite(gentype x) { return is_finite(x); }
OVERLOAD mask isinf(gentype x) { return is_infinite(x); }
OVERLOAD mask isnan(gentype x) { return is_nan(x); }
OVERLOAD mask isnormal(gentype x) { return is_finite(x) & (magnitude(x) >= SMALLEST_NORMAL); }
OVERLOAD mask signbit(gentype x) { return has_sign(x); }

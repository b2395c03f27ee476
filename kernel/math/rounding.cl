// The functions that round to an integer, and fract and modf.
//
// For each TYPE in: float double
// For each WIDTH in: 1 2 3 4 8 16
#include "rounding.h"
#include "two_results.h"

OVERLOAD gentype rint(gentype x) { return round_to_even(x); }
OVERLOAD gentype floor(gentype x) { return round_down(x); }
OVERLOAD gentype ceil(gentype x) { return round_up(x); }
OVERLOAD gentype trunc(gentype x) { return round_to_zero(x); }

#define JUST_BELOW(value) AS(sgentype, SCALAR_BITS(value) - 1)

/// Adds slightly less than 0.5, because adding 0.5 would round the largest value below 0.5 up to 1.
OVERLOAD gentype round(gentype x) { return round_to_zero(x + with_sign(JUST_BELOW(0.5), x)); }

INLINE gentype split_downwards(gentype x, private gentype* whole) {
  *whole = round_down(x);
  const gentype fraction = at_most(x - *whole, JUST_BELOW(1));
  const gentype zero = from_bits(sign_of(x));
  return (is_infinite(x) | (x == K(0))) ? zero : fraction;
}
WITH_SECOND_RESULT(fract, split_downwards, gentype)

INLINE gentype split_towards_zero(gentype x, private gentype* whole) {
  *whole = round_to_zero(x);
  return with_sign(x == *whole ? K(0) : x - *whole, x);
}
WITH_SECOND_RESULT(modf, split_towards_zero, gentype)

// Floating-point arithmetic for the evaluator. Halves, floats and doubles are all held exactly in a double.
// MPFR does all rounding, so results do not depend on the host's arithmetic.
#pragma once

#include <cstdint>
// <cstdint> must come first, or MPFR does not declare its intmax_t functions.
#include <mpfr.h>

#include "type.h"

namespace weft::generator {

/// Returns the value that the bit pattern `bits` has in `type`.
double decode_real(Type type, int64_t bits);
/// Returns the bit pattern of `real`, which `type` must represent exactly.
int64_t encode_real(Type type, double real);
/// Returns the bit pattern of a random value: usually of moderate magnitude, sometimes a special value, and
/// never a signalling NaN.
int64_t any_real(Type type, uint64_t random_bits);
bool is_denormal(Type type, int64_t bits);

/// Each round_ function in this group rounds once, to the precision and exponent range of `type`.
double round_real(Type type, double real, mpfr_rnd_t rounding = MPFR_RNDN);
double round_integer(Type type, Type source, int64_t integer, mpfr_rnd_t rounding);
double round_sqrt(Type type, double a);
double round_fma(Type type, double a, double b, double c);
double round_ldexp(Type type, double a, int exponent);
double round_result(Type type, decltype(&mpfr_add) function, double a, double b);

double round_to_integral(double real, mpfr_rnd_t rounding);
/// Converts an integral value to the integer `type` with saturation, like convert_T_sat.
int64_t saturate_real(Type type, double whole);

}  // namespace weft::generator

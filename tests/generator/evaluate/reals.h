// Floating-point arithmetic for the evaluator. A double holds a value of any of the three types exactly, and
// MPFR does all rounding, so nothing depends on the host's arithmetic.
#pragma once

#include <cstdint>
// After that header, MPFR declares its functions of intmax_t.
#include <mpfr.h>

#include "type.h"

namespace weft::generator {

double real_of(Type type, int64_t bits);
/// `real` must be a value of the type.
int64_t encode_real(Type type, double real);
/// Mostly of moderate size, sometimes a special value, and never a signalling NaN.
int64_t any_real(Type type, uint64_t random_bits);
bool is_denormal(Type type, int64_t bits);

/// These round once, to the precision and the range of `type`.
double round_real(Type type, double real, mpfr_rnd_t rounding = MPFR_RNDN);
double round_integer(Type type, Type source, int64_t integer, mpfr_rnd_t rounding);
double round_sqrt(Type type, double a);
double round_fma(Type type, double a, double b, double c);
double round_ldexp(Type type, double a, int exponent);
double round_result(Type type, decltype(&mpfr_add) function, double a, double b);

double whole_number(double real, mpfr_rnd_t rounding);
/// As convert_T_sat does, for a whole number.
int64_t saturate_real(Type type, double whole);

}  // namespace weft::generator

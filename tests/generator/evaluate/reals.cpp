#include "reals.h"

#include <bit>
#include <cmath>

namespace weft::generator {
namespace {

int fraction_bits(Type type) { return type.bits == 16 ? 10 : type.bits == 32 ? 23 : 52; }
int exponent_bias(Type type) { return (1 << (type.bits - fraction_bits(type) - 2)) - 1; }
uint64_t sign_bit(Type type) { return uint64_t{1} << (type.bits - 1); }
uint64_t smallest_normal(Type type) { return uint64_t{1} << fraction_bits(type); }
uint64_t infinity(Type type) { return sign_bit(type) - smallest_normal(type); }
uint64_t quiet_nan(Type type) { return infinity(type) | smallest_normal(type) >> 1; }

class Real {
 public:
  explicit Real(double value, int precision = 64) {
    mpfr_init2(number_, precision);
    mpfr_set_d(number_, value, MPFR_RNDN);
  }
  Real(const Real&) = delete;
  ~Real() { mpfr_clear(number_); }

  operator mpfr_ptr() { return number_; }

 private:
  mpfr_t number_;
};

/// Rounds a result to the precision and exponent range of `type`. `compute` stores the result in its
/// argument, and returns MPFR's ternary value.
template <class Compute>
double rounded(Type type, mpfr_rnd_t rounding, Compute compute) {
  Real result(0, fraction_bits(type) + 1);
  const int error = compute(result);
  const mpfr_exp_t least = mpfr_get_emin();
  const mpfr_exp_t most = mpfr_get_emax();
  mpfr_set_emin(2 - exponent_bias(type) - fraction_bits(type));
  mpfr_set_emax(exponent_bias(type) + 1);
  mpfr_subnormalize(result, mpfr_check_range(result, error, rounding), rounding);
  mpfr_set_emin(least);
  mpfr_set_emax(most);
  return mpfr_get_d(result, MPFR_RNDN);
}

}  // namespace

double decode_real(Type type, int64_t bits) {
  if (type.bits == 64) return std::bit_cast<double>(bits);
  const uint64_t magnitude = bits & (sign_bit(type) - 1);
  const double sign = (bits & sign_bit(type)) != 0 ? -1 : 1;
  if (magnitude >= infinity(type)) return magnitude == infinity(type) ? sign * INFINITY : NAN;
  const int exponent = std::max<int>(magnitude >> fraction_bits(type), 1);
  const uint64_t significand = magnitude - (exponent - 1) * smallest_normal(type);
  return sign * std::ldexp(significand, exponent - exponent_bias(type) - fraction_bits(type));
}

int64_t encode_real(Type type, double real) {
  if (std::isnan(real)) return quiet_nan(type);
  if (type.bits == 64) return std::bit_cast<int64_t>(real);
  const uint64_t sign = std::signbit(real) ? sign_bit(type) : 0;
  if (real == 0 || std::isinf(real)) return sign | (real == 0 ? 0 : infinity(type));
  const int exponent = std::max(std::ilogb(real) + exponent_bias(type), 1);
  const auto significand = static_cast<uint64_t>(
      std::ldexp(std::fabs(real), exponent_bias(type) + fraction_bits(type) - exponent));
  return sign | ((exponent - 1) * smallest_normal(type) + significand);
}

int64_t any_real(Type type, uint64_t random_bits) {
  const uint64_t sign = (random_bits & 1) != 0 ? sign_bit(type) : 0;
  const size_t kind = random_bits >> 1 & 127;
  const std::array<uint64_t, 6> special{
      0, 0, infinity(type), quiet_nan(type), infinity(type) - 1, smallest_normal(type)};
  if (kind < special.size()) return sign | special[kind];
  if (kind < 48) return sign | encode_real(type, static_cast<double>(random_bits >> 8 & 63) / 4);
  const uint64_t exponent = exponent_bias(type) - 6 + (random_bits >> 8 & 15);
  return sign | exponent * smallest_normal(type) | (random_bits >> 12) % smallest_normal(type);
}

bool is_denormal(Type type, int64_t bits) {
  const uint64_t magnitude = bits & (sign_bit(type) - 1);
  return magnitude != 0 && magnitude < smallest_normal(type);
}

double round_real(Type type, double real, mpfr_rnd_t rounding) {
  return rounded(type, rounding, [&](mpfr_ptr result) { return mpfr_set_d(result, real, rounding); });
}

double round_integer(Type type, Type source, int64_t integer, mpfr_rnd_t rounding) {
  return rounded(type, rounding, [&](mpfr_ptr result) {
    return source.is_signed ? mpfr_set_sj(result, integer, rounding) : mpfr_set_uj(result, integer, rounding);
  });
}

double round_sqrt(Type type, double a) {
  return rounded(type, MPFR_RNDN, [&](mpfr_ptr result) { return mpfr_sqrt(result, Real(a), MPFR_RNDN); });
}

double round_fma(Type type, double a, double b, double c) {
  return rounded(type, MPFR_RNDN,
                 [&](mpfr_ptr result) { return mpfr_fma(result, Real(a), Real(b), Real(c), MPFR_RNDN); });
}

double round_ldexp(Type type, double a, int exponent) {
  return rounded(type, MPFR_RNDN,
                 [&](mpfr_ptr result) { return mpfr_mul_2si(result, Real(a), exponent, MPFR_RNDN); });
}

double round_result(Type type, decltype(&mpfr_add) function, double a, double b) {
  return rounded(type, MPFR_RNDN,
                 [&](mpfr_ptr result) { return function(result, Real(a), Real(b), MPFR_RNDN); });
}

double round_to_integral(double real, mpfr_rnd_t rounding) {
  Real number(real);
  mpfr_rint(number, number, rounding);
  return mpfr_get_d(number, MPFR_RNDN);
}

int64_t saturate_real(Type type, double whole) {
  if (std::isnan(whole)) return 0;
  if (whole >= std::ldexp(1, type.bits - (type.is_signed ? 1 : 0))) return type.highest();
  if (whole <= static_cast<double>(type.lowest())) return type.lowest();
  return whole < 0 ? static_cast<int64_t>(whole) : static_cast<int64_t>(static_cast<uint64_t>(whole));
}

}  // namespace weft::generator

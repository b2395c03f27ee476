#include "scalar.h"

#include <algorithm>
#include <cmath>
#include <random>

namespace weft::test {
namespace {

mpz_class from_bits(Bits value) {
  return mpz_class(static_cast<uint32_t>(value >> 32)) << 32 | static_cast<uint32_t>(value);
}

/// Returns the bit pattern of `value`, which the type must represent exactly.
Bits encode(const Scalar& type, double value) {
  const int fraction_bits = type.precision() - 1;
  const Bits sign = std::signbit(value) ? type.top_bit() : 0;
  const Bits infinity = static_cast<Bits>(2 * type.largest_exponent() + 1) << fraction_bits;
  if (!std::isfinite(value))
    return sign | infinity | (std::isnan(value) ? Bits{1} << (fraction_bits - 1) : 0);
  const int exponent = std::max(std::ilogb(value), 1 - type.largest_exponent());
  const auto significand = static_cast<Bits>(std::ldexp(std::abs(value), fraction_bits - exponent));
  return sign | ((static_cast<Bits>(exponent + type.largest_exponent() - 1) << fraction_bits) + significand);
}

Column edge_values(const Scalar& type) {
  const Bits top = type.top_bit();
  if (!type.is_floating()) return {0, 1, 2, top - 1, top, top + 1, type.all_ones() - 1, type.all_ones()};
  const Bits infinity = type.round(INFINITY);
  return {0, top, 1, type.round(-1.0), infinity - 1, infinity, top | infinity, type.round(NAN)};
}

/// Returns a random value close to a power of two, so that it is at or near a rounding tie or a limit of some
/// other type.
Bits near_a_boundary(const Scalar& type, std::mt19937_64& random) {
  const int power =
      type.is_floating() ? static_cast<int>(random() % 96) - 30 : static_cast<int>(random() % type.bits);
  const std::vector<int> tie_distances{1, 2, 11, 12, 24, 25, 53, 54, power + 1};
  const int tie = power - tie_distances[random() % tie_distances.size()];
  const int ties = static_cast<int>(random() % 7) - 3;
  const Bits nudge = random() % 3 - 1;
  const bool negative = random() % 2 == 0;
  if (type.is_floating())
    return (type.round(std::ldexp(1, power) + std::ldexp(ties, tie)) + nudge) ^
           (negative ? type.top_bit() : 0);
  const Bits magnitude = (Bits{1} << power) + (static_cast<Bits>(ties) << std::max(tie, 0)) + nudge;
  return negative ? -magnitude : magnitude;
}

}  // namespace

std::string Scalar::name() const {
  if (is_floating()) return bits == 16 ? "half" : bits == 32 ? "float" : "double";
  const std::string base = bits == 8 ? "char" : bits == 16 ? "short" : bits == 32 ? "int" : "long";
  return kind == signed_integer ? base : "u" + base;
}

mpz_class Scalar::integer(Bits value) const {
  const bool negative = kind == signed_integer && (value & top_bit()) != 0;
  return from_bits(value) - (mpz_class(negative ? 1 : 0) << bits);
}

Bits Scalar::wrap(const mpz_class& value) const {
  const auto word = [&](int shift) { return Bits{mpz_class(value >> shift & UINT32_MAX).get_ui()} << shift; };
  return (word(32) | word(0)) & all_ones();
}

Bits Scalar::saturate(const mpz_class& value) const { return wrap(std::clamp(value, lowest(), highest())); }

double Scalar::real(Bits value) const {
  const int fraction_bits = precision() - 1;
  const Bits hidden_bit = Bits{1} << fraction_bits;
  const Bits fraction = value % hidden_bit;
  const int field = (value & ~top_bit()) >> fraction_bits;
  double magnitude = std::ldexp(fraction + (field == 0 ? 0 : hidden_bit),
                                std::max(field, 1) - largest_exponent() - fraction_bits);
  if (field > 2 * largest_exponent()) magnitude = fraction == 0 ? INFINITY : NAN;
  return (value & top_bit()) != 0 ? -magnitude : magnitude;
}

Bits Scalar::round(const mpq_class& value, mpfr_rnd_t mode) const {
  mpfr_set_emin(3 - largest_exponent() - precision());
  mpfr_set_emax(largest_exponent() + 1);
  mpfr_t rounded;
  mpfr_init2(rounded, precision());
  mpfr_subnormalize(rounded, mpfr_set_q(rounded, value.get_mpq_t(), mode), mode);
  const double result = mpfr_get_d(rounded, mode);
  mpfr_clear(rounded);
  return encode(*this, result);
}

Bits Scalar::round(double value, mpfr_rnd_t mode) const {
  return value == 0 || !std::isfinite(value) ? encode(*this, value) : round(mpq_class(value), mode);
}

double Scalar::ulp(double value) const {
  return std::ldexp(
      1, std::clamp(std::ilogb(value), 1 - largest_exponent(), largest_exponent()) - precision() + 1);
}

bool Scalar::same(Bits a, Bits b) const {
  return a == b || (is_floating() && std::isnan(real(a)) && std::isnan(real(b)));
}

Column Scalar::samples(int seed) const {
  const Column edges = edge_values(*this);
  Column column;
  for (size_t i = 0; i < 512; ++i) column.push_back(edges[(i >> 3 * seed) % 8]);
  std::mt19937_64 random(seed);
  while (column.size() < sample_count)
    column.push_back((column.size() % 4 == 0 ? random() : near_a_boundary(*this, random)) & all_ones());
  return column;
}

std::vector<Scalar> integer_types() {
  std::vector<Scalar> types;
  for (const int bits : {8, 16, 32, 64})
    types.insert(types.end(), {{Scalar::signed_integer, bits}, {Scalar::unsigned_integer, bits}});
  return types;
}

std::vector<Scalar> floating_types() { return {half_type, float_type, double_type}; }

std::vector<Scalar> all_types() {
  std::vector<Scalar> types = integer_types();
  types.insert(types.end(), {half_type, float_type, double_type});
  return types;
}

}  // namespace weft::test

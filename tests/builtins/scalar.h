// OpenCL C's scalar types. Values are stored as bit patterns, and are decoded and rounded with GMP and MPFR.
#pragma once

#include <gmpxx.h>
#include <mpfr.h>

#include <cstdint>
#include <string>
#include <vector>

namespace weft::test {

using Bits = uint64_t;
using Column = std::vector<Bits>;

struct Scalar {
  enum Kind { signed_integer, unsigned_integer, floating };

  Kind kind = signed_integer;
  int bits = 32;

  std::string name() const;
  bool is_floating() const { return kind == floating; }
  Scalar as(Kind other) const { return {other, bits}; }
  Bits all_ones() const { return ~Bits{0} >> (64 - bits); }
  Bits top_bit() const { return Bits{1} << (bits - 1); }

  // For integers.
  mpz_class integer(Bits value) const;
  mpz_class lowest() const { return kind == signed_integer ? integer(top_bit()) : 0; }
  mpz_class highest() const { return integer(kind == signed_integer ? top_bit() - 1 : all_ones()); }
  Bits wrap(const mpz_class& value) const;
  Bits saturate(const mpz_class& value) const;

  // For floating-point types.
  int precision() const { return bits == 16 ? 11 : bits == 32 ? 24 : 53; }
  int largest_exponent() const { return (1 << (bits - precision() - 1)) - 1; }
  double real(Bits value) const;
  Bits round(const mpq_class& value, mpfr_rnd_t mode = MPFR_RNDN) const;
  /// Unlike the overload for rationals, preserves signed zeros, infinities and NaNs.
  Bits round(double value, mpfr_rnd_t mode = MPFR_RNDN) const;
  /// Returns the spacing of the type's values near `value`.
  double ulp(double value) const;

  /// True if the bit patterns are equal, or both are NaNs.
  bool same(Bits a, Bits b) const;

  /// Returns edge cases, followed by random values. Used as three arguments, the columns for seeds 0, 1 and 2
  /// cover every combination of the edge cases.
  Column samples(int seed = 0) const;

  bool operator==(const Scalar&) const = default;
};

/// The length of a column of samples: a multiple of every vector width.
constexpr size_t sample_count = 48 * 40;

constexpr Scalar int_type{Scalar::signed_integer, 32};
constexpr Scalar half_type{Scalar::floating, 16};
constexpr Scalar float_type{Scalar::floating, 32};
constexpr Scalar double_type{Scalar::floating, 64};

std::vector<Scalar> integer_types();
std::vector<Scalar> floating_types();
std::vector<Scalar> all_types();

}  // namespace weft::test

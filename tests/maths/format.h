// Describes half, float and double, and measures errors in ulps. Values of all three types are held exactly
// in a double.
#pragma once

#include <mpfr.h>

#include <cstdint>
#include <string>
#include <vector>

namespace weft::test {

/// An RAII wrapper for an MPFR number.
class Real {
 public:
  explicit Real(double value = 0, mpfr_prec_t bits = 100) {
    mpfr_init2(value_, bits);
    mpfr_set_d(value_, value, MPFR_RNDN);
  }
  Real(const Real&) = delete;
  Real& operator=(const Real&) = delete;
  ~Real() { mpfr_clear(value_); }

  operator mpfr_ptr() { return value_; }
  operator mpfr_srcptr() const { return value_; }

 private:
  mpfr_t value_;
};

struct Format {
  std::string name;
  int bytes;
  int precision;
  int max_exponent;

  double largest() const;
  double smallest_normal() const;
  double smallest() const;

  double from_bits(uint64_t bits) const;
  double nearest(double value) const;
  double nearest(mpfr_srcptr value) const;
  /// Returns the neighbour of `value` in the direction of `target`, like nextafter.
  double next(double value, double target) const;

  std::vector<uint8_t> encode(const std::vector<double>& values) const;
  std::vector<double> decode(const std::vector<uint8_t>& bytes) const;

  /// Returns the error of `result` in ulps of the finite number `exact`, or in ulps of `at_least` if that is
  /// larger.
  double ulps(double result, mpfr_srcptr exact, double at_least = 0) const;

 private:
  int ulp_exponent(long exponent) const;
  uint64_t to_bits(double value) const;
};

inline const Format half_format{"half", 2, 11, 15};
inline const Format float_format{"float", 4, 24, 127};
inline const Format double_format{"double", 8, 53, 1023};

}  // namespace weft::test

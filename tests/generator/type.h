// OpenCL C's arithmetic types, and their values.
#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace weft::generator {

/// A scalar or a vector. Integer lanes are sign- or zero-extended to 64 bits, according to their type. A
/// floating-point lane holds its bit pattern.
using Value = std::array<int64_t, 8>;

struct Type {
  int bits = 32;
  bool is_signed = true;
  int lanes = 1;
  bool is_float = false;

  static constexpr Type floating(int bits) { return {bits, false, 1, true}; }
  Type with_lanes(int count) const { return {bits, is_signed, count, is_float}; }
  /// Returns the signed or unsigned integer type with the same size and lane count.
  Type with_sign(bool sign) const { return {bits, sign, lanes}; }
  Type element() const { return with_lanes(1); }
  int bytes() const { return bits / 8 * lanes; }

  std::string suffix() const { return lanes == 1 ? "" : std::to_string(lanes); }
  std::string name() const {
    if (is_float) return (bits == 16 ? "half" : bits == 32 ? "float" : "double") + suffix();
    const char* base = bits == 8 ? "char" : bits == 16 ? "short" : bits == 32 ? "int" : "long";
    return (is_signed ? "" : "u") + std::string(base) + suffix();
  }

  /// Truncates `number` to the element type, and extends it back to 64 bits.
  int64_t wrap(uint64_t number) const {
    const int spare = 64 - bits;
    return is_signed ? static_cast<int64_t>(number << spare) >> spare
                     : static_cast<int64_t>(number << spare >> spare);
  }
  int64_t lowest() const { return is_signed ? wrap(uint64_t{1} << (bits - 1)) : 0; }
  int64_t highest() const { return wrap(~lowest()); }
  bool less(int64_t a, int64_t b) const {
    return is_signed ? a < b : static_cast<uint64_t>(a) < static_cast<uint64_t>(b);
  }

  bool operator==(const Type&) const = default;
};

constexpr Type int_type{32, true};
constexpr Type uint_type{32, false};
constexpr Type ulong_type{64, false};

}  // namespace weft::generator

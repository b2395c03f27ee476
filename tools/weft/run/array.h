// Arrays of numbers, as files and kernels have them. Bad input throws std::invalid_argument.
#pragma once

#include <optional>
#include <string>
#include <variant>

#include "support/bytes.h"

namespace weft::tool {

struct ScalarType {
  char kind = 'u';  ///< As in NumPy: 'i', 'u' or 'f'.
  size_t bytes = 1;

  /// Empty if OpenCL C has no scalar type of this name.
  static std::optional<ScalarType> named(std::string_view name);
  std::string name() const;
  bool operator==(const ScalarType&) const = default;
};

using Number = std::variant<int64_t, uint64_t, double>;

/// Takes decimal, and for integers also hexadecimal.
Number parse_number(const std::string& text);
double as_double(const Number& number);

struct Array {
  ScalarType type;
  std::vector<size_t> shape;  ///< The last index runs fastest.
  Bytes bytes;

  static Array zeros(ScalarType type, std::vector<size_t> shape);

  size_t count() const { return bytes.size() / type.bytes; }
  Number at(size_t index) const;
  /// Rounds to a floating type, but refuses what an integer type cannot hold.
  void set(size_t index, const Number& number);
  Array converted_to(ScalarType wanted) const;
  /// Cuts each run of `from` numbers to `to`, or pads it with zeros. That sets the last dimension.
  Array with_last_side(size_t from, size_t to) const;
};

/// The size of such an array.
size_t byte_count(ScalarType type, const std::vector<size_t>& shape);

// NumPy's format, in npy.cpp.
Array read_npy(std::string_view file);
std::string write_npy(const Array& array);

// In png.cpp. The shape is rows, columns and channels, and floating numbers run from 0 to 1.
/// With no `channels` given, it has those of the file.
Array read_png(std::string_view file, ScalarType type, std::optional<size_t> channels);
void check_fits_png(const std::vector<size_t>& shape);
std::string write_png(const Array& array);

}  // namespace weft::tool

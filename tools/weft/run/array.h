// Multi-dimensional arrays of numbers, for kernel arguments and files. Bad input throws
// std::invalid_argument.
#pragma once

#include <optional>
#include <string>
#include <variant>

#include "support/bytes.h"

namespace weft::tool {

struct ScalarType {
  char kind = 'u';  ///< As in NumPy: 'i', 'u' or 'f'.
  size_t bytes = 1;

  /// Returns the OpenCL C scalar type with this name, if there is one.
  static std::optional<ScalarType> named(std::string_view name);
  std::string name() const;
  bool operator==(const ScalarType&) const = default;
};

using Number = std::variant<int64_t, uint64_t, double>;

/// Parses a decimal number, or a hexadecimal integer that starts with 0x.
Number parse_number(const std::string& text);
double as_double(const Number& number);

struct Array {
  ScalarType type;
  std::vector<size_t> shape;  ///< In row-major order.
  Bytes bytes;

  static Array zeros(ScalarType type, std::vector<size_t> shape);

  size_t count() const { return bytes.size() / type.bytes; }
  Number at(size_t index) const;
  /// Stores a number. It is rounded for a floating-point type, and must be exact for an integer type.
  void set(size_t index, const Number& number);
  Array converted_to(ScalarType wanted) const;
  /// Returns a copy whose last dimension changes from `from` to `to`, by truncating or by padding with zeros.
  Array with_last_dimension(size_t from, size_t to) const;
};

/// Returns the size in bytes of an array with this type and shape. Throws on overflow.
size_t byte_count(ScalarType type, const std::vector<size_t>& shape);

// NumPy's format, in npy.cpp.
Array read_npy(std::string_view file);
std::string write_npy(const Array& array);

// PNG images, in png.cpp. The shape is rows, columns and channels. Floating-point samples range from 0 to 1.
/// Without `channels`, the array has as many channels as the file.
Array read_png(std::string_view file, ScalarType type, std::optional<size_t> channels);
void check_fits_png(const std::vector<size_t>& shape);
std::string write_png(const Array& array);

}  // namespace weft::tool

// A test fixture that runs built-in functions on arrays of sample values, and checks the results.
#pragma once

#include <fmt/format.h>

#include <functional>
#include <optional>

#include "harness/every_device.h"
#include "scalar.h"

namespace weft::test {

using fmt::format;

struct Argument {
  Scalar type;
  Column values;
};

/// The arguments of one call, for one lane.
struct Row {
  Bits a = 0;
  Bits b = 0;
  Bits c = 0;
  int width = 1;  ///< The vector width of the call.
};

/// An element-wise built-in to test, with its reference implementation.
struct Case {
  /// The call in OpenCL C, on the arguments `a`, `b` and `c`. A `#` stands for the vector width, as in
  /// `convert_int#(a)`.
  std::string expression;
  Scalar result;
  /// Returns the expected result, or nothing where the specification does not define one.
  std::function<std::optional<Bits>(const Row&)> expected;
  double ulps = 0;
};

class Builtins : public EveryDevice {
 protected:
  /// Returns those of the types that the device has.
  std::vector<Scalar> offered(std::vector<Scalar> types) const {
    std::erase_if(types, [&](const Scalar& type) { return type.name() == "double" && !has("cl_khr_fp64"); });
    return types;
  }

  /// Builds `source` as OpenCL C 3.0, with cl_khr_fp16 enabled.
  Kernel kernel_with_half(const std::string& source) const;

  Memory buffer_from(const Scalar& type, const Column& values) const;
  Column read_column(const Scalar& type, cl_mem buffer) const;

  /// Checks all cases in one kernel, on vectors of `width` lanes.
  void check_cases(const std::vector<Case>& cases, const std::vector<Argument>& arguments, int width) const;
  /// Checks all cases on scalars and at one vector width. Successive calls cycle through the widths.
  void check_cases(const std::vector<Case>& cases, const std::vector<Argument>& arguments);

 private:
  size_t width_index_ = 0;
};

inline std::vector<Argument> three_arguments_of(const Scalar& type) {
  return {{type, type.samples(0)}, {type, type.samples(1)}, {type, type.samples(2)}};
}

/// Returns a vector type's suffix, such as "4", or an empty string for a width of 1.
std::string width_suffix(int width);
/// Return OpenCL C that loads or stores vector `i` of a packed array.
std::string load_text(int width, const std::string& pointer);
std::string store_text(int width, const std::string& value, const std::string& pointer);

}  // namespace weft::test

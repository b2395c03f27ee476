// Runs built-in functions on columns of values.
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

/// One element of each argument.
struct Row {
  Bits a = 0;
  Bits b = 0;
  Bits c = 0;
  int width = 1;  ///< Of the vectors that they were in.
};

/// A function that treats each lane on its own.
struct Case {
  /// Of `a`, `b` and `c`. A `#` stands for the width in a name, as in `convert_int#(a)`.
  std::string expression;
  Scalar result;
  /// Empty where the specification leaves the result open.
  std::function<std::optional<Bits>(const Row&)> expected;
  double ulps = 0;
};

class Builtins : public EveryDevice {
 protected:
  /// `source` may use half, and is OpenCL C 3.0.
  Kernel kernel_with_half(const std::string& source) const;

  Memory buffer_from(const Scalar& type, const Column& values) const;
  Column read_column(const Scalar& type, cl_mem buffer) const;

  /// Checks all cases in one kernel, on vectors of `width` lanes.
  void check_cases(const std::vector<Case>& cases, const std::vector<Argument>& arguments, int width) const;
  /// The same on scalars, and on vectors of the width whose turn it is.
  void check_cases(const std::vector<Case>& cases, const std::vector<Argument>& arguments);

 private:
  size_t turn_ = 0;
};

inline std::vector<Argument> three_of(const Scalar& type) {
  return {{type, type.samples(0)}, {type, type.samples(1)}, {type, type.samples(2)}};
}

/// Nothing for a width of 1.
std::string width_suffix(int width);
/// The text that reads or writes item `i` of an array of packed vectors.
std::string load_text(int width, const std::string& pointer);
std::string store_text(int width, const std::string& value, const std::string& pointer);

}  // namespace weft::test

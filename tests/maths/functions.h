// The table of maths functions: each one's MPFR reference, and the error that the OpenCL C specification
// allows.
#pragma once

#include <functional>

#include "samples.h"

namespace weft::test {

using Reference = std::function<void(mpfr_ptr result, const Arguments&, const Format&)>;

struct Function {
  std::string name;
  /// The call in OpenCL C, on x, y, z and the int n. A pointer result goes to the variable `real` or
  /// `integer`. To test that result, name the variable after a comma operator.
  std::string expression;
  std::string arguments;
  Reference reference;
  /// The allowed error for float and double. Zero means correctly rounded.
  double ulps = 0;
  double half_ulps = 0;
  bool gives_integer = false;
  bool either_zero = false;  ///< The sign of a zero result is unspecified.
  /// Errors in results below this magnitude are measured in ulps of this magnitude.
  double absolute_below = 0;
  /// If set, selects the inputs and results to which the error bound applies.
  std::function<bool(const Arguments&, double result)> applies = {};
};

const std::vector<Function>& maths_functions();
const Function& maths_function(const std::string& name);

}  // namespace weft::test

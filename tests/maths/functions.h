// Each maths function's exact value, from MPFR, and the error that the OpenCL C specification allows it.
#pragma once

#include <functional>

#include "samples.h"

namespace weft::test {

using Reference = std::function<void(mpfr_ptr result, const Arguments&, const Format&)>;

struct Function {
  std::string name;
  /// In terms of x, y, z and the int n. A second result goes to `real` or to `integer`, and may follow a
  /// comma.
  std::string expression;
  std::string arguments;
  Reference reference;
  /// Zero means correctly rounded.
  double ulps = 0;
  double half_ulps = 0;
  bool gives_integer = false;
  bool either_zero = false;  ///< The sign of a zero result is open.
  /// Below this magnitude, errors count in its last place.
  double absolute_below = 0;
  /// Where the bound holds, if not everywhere.
  std::function<bool(const Arguments&, double result)> applies = {};
};

const std::vector<Function>& maths_functions();
const Function& maths_function(const std::string& name);

}  // namespace weft::test

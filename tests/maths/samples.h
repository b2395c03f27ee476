// Arguments for the maths functions: the special values, and seeded random ones where errors tend to be
// largest.
#pragma once

#include <string_view>

#include "format.h"

namespace weft::test {

struct Arguments {
  double x, y, z;
  int n;
};

/// `names` has the letters of the arguments in use, such as "xn". The count is a multiple of every vector
/// width. WEFT_TEST_SAMPLES sets how many are random.
std::vector<Arguments> samples(const Format& format, std::string_view names);

}  // namespace weft::test

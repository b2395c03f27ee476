// Sample arguments for the maths functions: special values, and seeded random values from the ranges where
// errors tend to be largest.
#pragma once

#include <string_view>

#include "format.h"

namespace weft::test {

struct Arguments {
  double x, y, z;
  int n;
};

/// Returns samples for the arguments listed in `names`, such as "xn". Their number is a multiple of every
/// vector width. WEFT_TEST_SAMPLES sets the number of random samples.
std::vector<Arguments> samples(const Format& format, std::string_view names);

}  // namespace weft::test

// Compares every maths function with MPFR, for half, float and double.
#include <cstdlib>

#include "judge.h"

namespace weft::test {
namespace {

const Format formats[] = {half_format, float_format, double_format};

class Accuracy : public testing::TestWithParam<size_t> {
 protected:
  const Function& function() const { return maths_functions()[GetParam()]; }
  /// The CPU rounds a square root correctly anyway.
  const char* options() const {
    return function().name == "sqrt" ? "-cl-fp32-correctly-rounded-divide-sqrt" : "";
  }
};

TEST_P(Accuracy, OfScalars) {
  for (cl_device_id device : weft_devices())
    for (const Format& format : formats)
      EXPECT_TRUE(is_accurate(Session(device), function(), {format, 1, options()}));
}

/// All vector widths share their source code, so each combination of function, type and ISA level tests just
/// one width.
TEST_P(Accuracy, OfVectors) {
  constexpr int widths[] = {2, 3, 4, 8, 16};
  const char* level = std::getenv("WEFT_MAX_ISA");
  size_t turn = GetParam() + (level ? std::string(level).back() : 0);
  for (cl_device_id device : weft_devices())
    for (const Format& format : formats)
      EXPECT_TRUE(
          is_accurate(Session(device), function(), {format, widths[turn++ % std::size(widths)], options()}));
}

INSTANTIATE_TEST_SUITE_P(, Accuracy, testing::Range<size_t>(0, maths_functions().size()),
                         [](const auto& index) { return maths_functions()[index.param].name; });

}  // namespace
}  // namespace weft::test

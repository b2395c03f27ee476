// Runs a maths function on a device, and compares its results with MPFR's.
#pragma once

#include <gtest/gtest.h>

#include "functions.h"
#include "harness/session.h"

namespace weft::test {

/// The type, vector width and build options with which to compile a function.
struct Form {
  Format format;
  int width = 1;
  std::string options = {};
};

std::vector<double> evaluate(const Session& session, const Function& function, const Form& form,
                             const std::vector<Arguments>& inputs);

/// Fails if the largest error exceeds the function's bound. Records that error as the test property
/// `TYPE_ulps`.
testing::AssertionResult is_accurate(const Session& session, const Function& function, const Form& form,
                                     const std::vector<Arguments>& inputs);

inline testing::AssertionResult is_accurate(const Session& session, const Function& function,
                                            const Form& form) {
  return is_accurate(session, function, form, samples(form.format, function.arguments));
}

}  // namespace weft::test

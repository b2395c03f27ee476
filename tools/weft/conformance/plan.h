// Finds the tests in a build of the conformance suite.
#pragma once

#include "conformance/test.h"

namespace weft::tool {

/// The user's choice of tests. An empty `suites` or `included` selects all.
struct Selection {
  std::vector<std::string> suites;
  std::vector<std::string> included;
  std::vector<std::string> excluded;
  std::vector<std::string> arguments;

  bool is_whole_suite() const {
    return suites.empty() && included.empty() && excluded.empty() && arguments.empty();
  }
};

/// Returns the share of the selected tests, in order. Throws a Failure if a suite name or an included pattern
/// matches nothing.
std::vector<Test> plan_tests(const Conditions& conditions, const Selection& selection);

}  // namespace weft::tool

// Finds the tests in a build of the conformance suite.
#pragma once

#include "conformance/test.h"

namespace weft::tool {

/// What the user asked for. An empty list of suites or of included tests means all.
struct Selection {
  std::vector<std::string> suites;
  std::vector<std::string> included;
  std::vector<std::string> excluded;
  std::vector<std::string> arguments;
};

/// The selected tests, in order. Throws a Failure for a suite or an included pattern that matches nothing.
std::vector<Test> plan_tests(const Conditions& conditions, const Selection& selection);

}  // namespace weft::tool

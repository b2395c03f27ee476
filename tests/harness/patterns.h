// Matchers for POSIX extended regular expressions. On Windows, GoogleTest's own matchers support neither
// character classes nor alternation.
#pragma once

#include <gmock/gmock.h>

#include <string>

namespace weft::test {

bool contains_pattern(const std::string& text, const std::string& pattern);

MATCHER_P(ContainsPattern, pattern, "") { return contains_pattern(arg, pattern); }
MATCHER_P(MatchesPattern, pattern, "") { return contains_pattern(arg, "^(" + std::string(pattern) + ")$"); }

}  // namespace weft::test

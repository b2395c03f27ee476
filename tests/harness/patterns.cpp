#include "harness/patterns.h"

#include <regex>

namespace weft::test {

bool contains_pattern(const std::string& text, const std::string& pattern) {
  return std::regex_search(text, std::regex(pattern, std::regex::extended));
}

}  // namespace weft::test

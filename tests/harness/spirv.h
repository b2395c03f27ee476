// With WEFT_TEST_SPIRV set to -O0 or -O2, a test's sources reach the driver as SPIR-V, which Debian's Clang
// 15 and llvm-spirv make at that level.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>

namespace weft::test {

/// Those two could not make a module from a source.
struct Untranslatable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Empty unless the variable is set.
std::optional<std::string> translated(const std::string& source, const std::string& options);

}  // namespace weft::test

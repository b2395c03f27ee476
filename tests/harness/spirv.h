// If WEFT_TEST_SPIRV is -O0 or -O2, tests pass their sources to the driver as SPIR-V. Debian's Clang 15 and
// llvm-spirv translate them, at that optimisation level.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>

namespace weft::test {

/// Thrown when Clang or llvm-spirv cannot translate a source to SPIR-V.
struct Untranslatable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Returns the SPIR-V module for a source, or nothing if WEFT_TEST_SPIRV is not set.
std::optional<std::string> translated(const std::string& source, const std::string& options);

}  // namespace weft::test

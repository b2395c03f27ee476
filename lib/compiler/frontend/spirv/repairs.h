#pragma once

#include <cstdint>
#include <vector>

namespace weft::spirv {

inline constexpr size_t header_words = 5;

/// Repairs the invalid SPIR-V that llvm-spirv emits, where its meaning is unambiguous: blocks that precede
/// their dominators, variables that are not first in their function or are missing from an entry point's
/// interface, and a phi that names a predecessor twice.
///
/// The input need only start with a header. The result must still be validated.
std::vector<uint32_t> repaired(const std::vector<uint32_t>& words);

}  // namespace weft::spirv

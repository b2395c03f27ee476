#pragma once

#include <cstdint>
#include <vector>

namespace weft::spirv {

inline constexpr size_t header_words = 5;

/// Mends the faults that llvm-spirv makes, and that leave no doubt about what a module means: blocks that
/// stand before their dominators, variables that are not first in their function or are missing from an entry
/// point's interface, and a phi that names a parent twice.
///
/// The words need only start with a header. The result must still be validated.
std::vector<uint32_t> repaired(const std::vector<uint32_t>& words);

}  // namespace weft::spirv

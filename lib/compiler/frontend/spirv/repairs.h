#pragma once

#include <cstdint>
#include <vector>

namespace weft::spirv {

/// Repairs the invalid SPIR-V that llvm-spirv emits, where its meaning is unambiguous: blocks that precede
/// their dominators, variables that are not first in their function or are missing from an entry point's
/// interface, and a phi that names a predecessor twice.
///
/// The input need only start with a header. The result must still be validated.
std::vector<uint32_t> repaired(const std::vector<uint32_t>& words);

/// Removes the merge instructions. In a kernel they only carry hints, and llvm-spirv's often break the rules
/// for them. The input need only start with a header.
std::vector<uint32_t> without_merges(const std::vector<uint32_t>& words);

/// Removes what has no effect on a kernel's results: the extensions that are only hints, and extended debug
/// information. The validator then need not know them. The input need only start with a header.
std::vector<uint32_t> without_hints(const std::vector<uint32_t>& words);

}  // namespace weft::spirv

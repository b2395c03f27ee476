// Limits on the size of a program. Each is far above what real programs need.
#pragma once

#include <cstdint>

namespace weft::limits {

inline constexpr uint64_t source_bytes = 64 << 20;  ///< For the source, and for each included file.
inline constexpr unsigned bracket_depth = 2048;
inline constexpr uint64_t expanded_tokens = 1 << 24;       ///< Each macro expansion also counts as a token.
inline constexpr uint64_t inlined_instructions = 1 << 25;  ///< For each kernel, before optimisation.
/// For each work-item. The total for a work-group must not overflow.
inline constexpr uint64_t private_bytes = uint64_t{1} << 32;

}  // namespace weft::limits

// What a program may grow to. Each is far above what real ones need.
#pragma once

#include <cstdint>

namespace weft::limits {

inline constexpr uint64_t source_bytes = 64 << 20;  ///< Of the source, and of each file that it includes.
inline constexpr unsigned bracket_depth = 2048;
inline constexpr uint64_t expanded_tokens = 1 << 24;       ///< Each use of a macro counts as one too.
inline constexpr uint64_t inlined_instructions = 1 << 25;  ///< Of a kernel, before it is optimised.
/// Of a work-item. Times the work-items of a group, it must not wrap.
inline constexpr uint64_t private_bytes = uint64_t{1} << 32;

}  // namespace weft::limits

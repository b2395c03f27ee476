#pragma once

namespace weft {

/// The cache line size that memory layouts and prefetches are tuned for.
inline constexpr unsigned cache_line_bytes = 64;

}  // namespace weft

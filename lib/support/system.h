// Compile-time constants that describe the operating system.
#pragma once

#include <string_view>

namespace weft {

#ifdef _WIN32
inline constexpr bool is_windows = true;
#else
inline constexpr bool is_windows = false;
#endif

inline constexpr std::string_view library_suffix = is_windows ? ".dll" : ".so";

}  // namespace weft

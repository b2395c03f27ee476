// How the operating system names things.
#pragma once

#include <string_view>

namespace weft {

struct SystemNames {
  std::string_view library_suffix;
  std::string_view triple_suffix;  ///< What follows the processor in a target triple.
};

#ifdef _WIN32
inline constexpr SystemNames system_names{".dll", "-w64-windows-gnu"};
#else
inline constexpr SystemNames system_names{".so", "-linux-gnu"};
#endif

}  // namespace weft

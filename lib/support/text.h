#pragma once

#include <string>
#include <string_view>
#include <type_traits>

namespace weft {

/// Joins strings and numbers: `concat("argument ", 3, " is not set")`.
template <class... Parts>
std::string concat(const Parts&... parts) {
  std::string text;
  const auto append = [&]<class Part>(const Part& part) {
    if constexpr (std::is_arithmetic_v<Part>)
      text += std::to_string(part);
    else
      text += part;
  };
  (append(parts), ...);
  return text;
}

}  // namespace weft

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace weft {

using Bytes = std::vector<uint8_t>;
using ByteView = std::span<const uint8_t>;

ByteView bytes_of(std::string_view text);
std::string_view text_of(ByteView bytes);

/// Rounds `value` up to a multiple of `step`.
template <class T>
constexpr T round_up(T value, T step) {
  return (value + step - 1) / step * step;
}

}  // namespace weft

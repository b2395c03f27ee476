#include "runtime/memory/pixel.h"

#include <CL/cl_half.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

namespace weft {
namespace {

using Encoding = ChannelType::Encoding;

float to_srgb(float x) { return x <= 0.0031308F ? x * 12.92F : 1.055F * std::pow(x, 1 / 2.4F) - 0.055F; }

/// Converts to a normalised integer, rounding ties to even whatever the rounding mode.
uint32_t normalize(float x, float lowest, uint32_t highest) {
  if (std::isnan(x)) return 0;
  const double scaled = std::clamp(x, lowest, 1.0F) * static_cast<float>(highest);
  return static_cast<int32_t>(scaled - std::remainder(scaled, 1.0));
}

uint32_t encode_channel(const ChannelType& type, uint32_t bits) {
  const auto real = std::bit_cast<float>(bits);
  const uint32_t ones = UINT32_MAX >> (32 - 8 * type.bytes);
  const auto highest_signed = static_cast<int32_t>(ones >> 1);
  switch (type.encoding) {
    case Encoding::unorm: return normalize(real, 0, ones);
    case Encoding::snorm: return normalize(real, -1, highest_signed);
    case Encoding::unsigned_integer: return std::min(bits, ones);
    case Encoding::signed_integer:
      return std::clamp(std::bit_cast<int32_t>(bits), -highest_signed - 1, highest_signed);
    default: return type.bytes == 2 ? cl_half_from_float(real, CL_HALF_RTE) : bits;
  }
}

uint32_t encode_packed(cl_channel_type type, const std::array<uint32_t, 4>& colour) {
  uint32_t pixel = 0;
  for (size_t i = 0; i < 3; ++i) {
    const unsigned bits = type == CL_UNORM_INT_101010 ? 10 : type == CL_UNORM_SHORT_565 && i == 1 ? 6 : 5;
    pixel = pixel << bits | normalize(std::bit_cast<float>(colour[i]), 0, (1U << bits) - 1);
  }
  return pixel;
}

}  // namespace

Bytes encode_pixel(const cl_image_format& format, const void* colour) {
  const cl_channel_order order = format.image_channel_order;
  const auto [channels, type] = pixel_layout(format).value();
  std::array<uint32_t, 4> rgba{};
  std::memcpy(rgba.data(), colour, order == CL_DEPTH ? sizeof(float) : sizeof rgba);
  if (order == CL_sRGBA || order == CL_sBGRA) {
    for (uint32_t& bits : std::span(rgba).first(3))
      bits = std::bit_cast<uint32_t>(to_srgb(std::bit_cast<float>(bits)));
  }

  Bytes pixel;
  const auto append = [&](uint32_t value) {
    for (unsigned i = 0; i < type.bytes; ++i) pixel.push_back(value >> 8 * i);
  };
  if (type.encoding != Encoding::packed) {
    for (const char channel : channels)
      append(encode_channel(type, rgba[std::string_view("rgba").find(channel)]));
  } else {
    append(encode_packed(type.name, rgba));
  }
  return pixel;
}

}  // namespace weft

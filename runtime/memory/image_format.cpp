#include "runtime/memory/image_format.h"

#include <CL/cl_half.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace weft {
namespace {

enum class Encoding : uint8_t { unorm, snorm, unsigned_integer, signed_integer, real, packed };

struct ChannelType {
  cl_channel_type name;
  Encoding encoding;
  unsigned bytes;  ///< Of a channel, or of a whole packed pixel.
  bool supported = true;
};

constexpr ChannelType channel_types[] = {
    {CL_UNORM_INT8, Encoding::unorm, 1},
    {CL_UNORM_INT16, Encoding::unorm, 2},
    {CL_SNORM_INT8, Encoding::snorm, 1},
    {CL_SNORM_INT16, Encoding::snorm, 2},
    {CL_UNSIGNED_INT8, Encoding::unsigned_integer, 1},
    {CL_UNSIGNED_INT16, Encoding::unsigned_integer, 2},
    {CL_UNSIGNED_INT32, Encoding::unsigned_integer, 4},
    {CL_SIGNED_INT8, Encoding::signed_integer, 1},
    {CL_SIGNED_INT16, Encoding::signed_integer, 2},
    {CL_SIGNED_INT32, Encoding::signed_integer, 4},
    {CL_HALF_FLOAT, Encoding::real, 2},
    {CL_FLOAT, Encoding::real, 4},
    {CL_UNORM_SHORT_565, Encoding::packed, 2},
    {CL_UNORM_SHORT_555, Encoding::packed, 2},
    {CL_UNORM_INT_101010, Encoding::packed, 4},
    {CL_UNORM_INT_101010_2, Encoding::packed, 4, false},
};

// The channel types that an order goes with.
bool plain(const ChannelType& type) { return type.encoding != Encoding::packed; }
bool plain_or_packed_alpha(const ChannelType& type) {
  return plain(type) || type.name == CL_UNORM_INT_101010_2;
}
bool packed(const ChannelType& type) { return !plain_or_packed_alpha(type); }
bool one_byte(const ChannelType& type) { return type.bytes == 1; }
bool unorm8(const ChannelType& type) { return type.name == CL_UNORM_INT8; }
bool depth(const ChannelType& type) { return type.name == CL_UNORM_INT16 || type.name == CL_FLOAT; }
bool fractional(const ChannelType& type) {
  return type.encoding == Encoding::unorm || type.encoding == Encoding::snorm ||
         type.encoding == Encoding::real;
}

enum class Support : uint8_t { none, reading, full };

struct ChannelOrder {
  cl_channel_order name;
  std::string_view channels;  ///< As they lie in memory.
  bool (*takes)(const ChannelType&);
  Support support = Support::full;
};

constexpr ChannelOrder channel_orders[] = {
    {CL_R, "r", plain},
    {CL_A, "a", plain},
    {CL_RG, "rg", plain},
    {CL_RA, "ra", plain},
    {CL_RGB, "bgr", packed},
    {CL_RGBA, "rgba", plain_or_packed_alpha},
    {CL_BGRA, "bgra", one_byte},
    {CL_ARGB, "argb", one_byte},
    {CL_ABGR, "abgr", one_byte},
    {CL_INTENSITY, "r", fractional},
    {CL_LUMINANCE, "r", fractional},
    {CL_DEPTH, "r", depth},
    {CL_sRGBA, "rgba", unorm8, Support::reading},
    {CL_sBGRA, "bgra", unorm8, Support::reading},
    {CL_Rx, "rx", plain, Support::none},
    {CL_RGx, "rgx", plain, Support::none},
    {CL_RGBx, "bgrx", packed, Support::none},
    {CL_sRGB, "rgb", unorm8, Support::none},
    {CL_sRGBx, "rgbx", unorm8, Support::none},
};

template <class Row, size_t N>
const Row* find_row(const Row (&table)[N], cl_uint name) {
  const Row* row = std::ranges::find(table, name, &Row::name);
  return row == std::end(table) ? nullptr : row;
}

float to_srgb(float x) { return x <= 0.0031308F ? x * 12.92F : 1.055F * std::pow(x, 1 / 2.4F) - 0.055F; }

/// Rounds half-way cases to even.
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

size_t pixel_bytes(const cl_image_format& format) {
  const ChannelOrder* order = find_row(channel_orders, format.image_channel_order);
  const ChannelType* type = find_row(channel_types, format.image_channel_data_type);
  if (order == nullptr || type == nullptr || !order->takes(*type)) return 0;
  return plain(*type) ? type->bytes * order->channels.size() : type->bytes;
}

std::vector<cl_image_format> supported_formats(cl_mem_object_type type, cl_mem_flags flags) {
  const bool writes = (flags & (CL_MEM_WRITE_ONLY | CL_MEM_KERNEL_READ_AND_WRITE)) != 0;
  const bool is_2d = type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
  std::vector<cl_image_format> formats;
  for (const ChannelOrder& order : channel_orders) {
    if (order.support < (writes ? Support::full : Support::reading) || (order.name == CL_DEPTH && !is_2d))
      continue;
    for (const ChannelType& channel : channel_types)
      if (channel.supported && order.takes(channel)) formats.push_back({order.name, channel.name});
  }
  return formats;
}

Bytes encode_pixel(const cl_image_format& format, const void* colour) {
  const ChannelOrder& order = *find_row(channel_orders, format.image_channel_order);
  const ChannelType& type = *find_row(channel_types, format.image_channel_data_type);
  std::array<uint32_t, 4> rgba{};
  std::memcpy(rgba.data(), colour, order.name == CL_DEPTH ? sizeof(float) : sizeof rgba);
  if (order.name == CL_sRGBA || order.name == CL_sBGRA) {
    for (uint32_t& bits : std::span(rgba).first(3))
      bits = std::bit_cast<uint32_t>(to_srgb(std::bit_cast<float>(bits)));
  }

  Bytes pixel;
  const auto append = [&](uint32_t value) {
    for (unsigned i = 0; i < type.bytes; ++i) pixel.push_back(value >> 8 * i);
  };
  if (plain(type)) {
    for (const char channel : order.channels)
      append(encode_channel(type, rgba[std::string_view("rgba").find(channel)]));
  } else {
    append(encode_packed(type.name, rgba));
  }
  return pixel;
}

}  // namespace weft

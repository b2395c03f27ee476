#include "target/image_formats.h"

#include <algorithm>

namespace weft {
namespace {

using Encoding = ChannelType::Encoding;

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
    {CL_UNORM_INT_101010_2, Encoding::packed, 4},
};

// The sets of channel types that the specification allows with a channel order.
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

/// What the built-ins in kernel/images can do with a channel order.
enum class Support : uint8_t { none, reading, full };

struct ChannelOrder {
  cl_channel_order name;
  std::string_view channels;  ///< In the order that they have in memory.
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

}  // namespace

size_t PixelLayout::bytes() const { return plain(type) ? type.bytes * channels.size() : type.bytes; }

std::optional<PixelLayout> pixel_layout(const cl_image_format& format) {
  const ChannelOrder* order = find_row(channel_orders, format.image_channel_order);
  const ChannelType* type = find_row(channel_types, format.image_channel_data_type);
  if (order == nullptr || type == nullptr || !order->takes(*type)) return std::nullopt;
  return PixelLayout{order->channels, *type};
}

bool ImageFormat::suits(cl_mem_object_type type, cl_mem_flags flags) const {
  const bool writes = (flags & (CL_MEM_WRITE_ONLY | CL_MEM_KERNEL_READ_AND_WRITE)) != 0;
  const bool is_2d = type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
  return (is_writable || !writes) && (order != CL_DEPTH || is_2d);
}

std::vector<ImageFormat> software_image_formats() {
  std::vector<ImageFormat> formats;
  for (const ChannelOrder& order : channel_orders) {
    for (const ChannelType& type : channel_types) {
      if (order.support != Support::none && type.name != CL_UNORM_INT_101010_2 && order.takes(type))
        formats.push_back({order.name, type.name, order.support == Support::full});
    }
  }
  return formats;
}

}  // namespace weft

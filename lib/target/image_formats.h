// The image formats that OpenCL defines, and those that Weft's built-in functions implement.
#pragma once

#include <CL/cl.h>

#include <optional>
#include <string_view>
#include <vector>

namespace weft {

struct ChannelType {
  enum class Encoding : uint8_t { unorm, snorm, unsigned_integer, signed_integer, real, packed };

  cl_channel_type name;
  Encoding encoding;
  unsigned bytes;  ///< Of a channel, or of a whole packed pixel.
};

struct PixelLayout {
  std::string_view channels;  ///< In the order that they have in memory, such as "bgra".
  ChannelType type;

  size_t bytes() const;
};

/// Empty if the specification has no such format.
std::optional<PixelLayout> pixel_layout(const cl_image_format& format);

/// A format that a device supports.
struct ImageFormat {
  cl_channel_order order;
  cl_channel_type data_type;
  bool is_writable;  ///< By kernels.

  /// Whether an image of this type, with these access flags, can have the format.
  bool suits(cl_mem_object_type type, cl_mem_flags flags) const;
};

/// The formats of a device that reads and writes images with the built-ins in kernel/images.
std::vector<ImageFormat> software_image_formats();

}  // namespace weft

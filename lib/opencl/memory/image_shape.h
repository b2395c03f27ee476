// Validates the format and the description of an image.
#pragma once

#include "opencl/api.h"

namespace weft {

bool is_image_type(cl_mem_object_type type);
/// The largest sides that any of the devices allows an image of this type.
Size3 largest_sides(const Context& context, cl_mem_object_type type);
/// What the address of an image needs: that of its largest kind of channel.
inline size_t address_alignment(size_t pixel_bytes) { return std::min(pixel_bytes, sizeof(cl_float)); }
PixelLayout checked_pixel(const cl_image_format* format);
/// The shape has the least possible pitches.
ImageShape read_shape(const Context& context, const cl_image_format* format,
                      const cl_image_desc* description);
ImageShape with_pitches(ImageShape shape, const cl_image_desc& description);

}  // namespace weft

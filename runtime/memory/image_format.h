#pragma once

#include "runtime/objects/error.h"
#include "support/bytes.h"

namespace weft {

/// The size of a pixel. Zero if the specification has no such format.
size_t pixel_bytes(const cl_image_format& format);

/// The formats that kernels can use in the way that the flags say.
std::vector<cl_image_format> supported_formats(cl_mem_object_type type, cl_mem_flags flags);

/// A pixel of a supported format, for a colour of four floats or four integers, or for one depth.
Bytes encode_pixel(const cl_image_format& format, const void* colour);

}  // namespace weft

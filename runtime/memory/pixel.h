#pragma once

#include "support/bytes.h"
#include "target/image_formats.h"

namespace weft {

/// Converts the fill colour of clEnqueueFillImage to one pixel of a supported format. The colour is four
/// floats, four integers, or one depth.
Bytes encode_pixel(const cl_image_format& format, const void* colour);

}  // namespace weft

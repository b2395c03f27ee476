#pragma once

#include "fixture.h"

namespace weft::test {

constexpr cl_image_format rgba_bytes = {CL_RGBA, CL_UNORM_INT8};
/// An image format in which each pixel is one int.
constexpr cl_image_format one_int = {CL_R, CL_SIGNED_INT32};

/// Returns the descriptor of a 2D image.
inline cl_image_desc flat(size_t width, size_t height, size_t row_pitch = 0) {
  return {.image_type = CL_MEM_OBJECT_IMAGE2D,
          .image_width = width,
          .image_height = height,
          .image_row_pitch = row_pitch};
}

class ImageApi : public Api {
 protected:
  Memory image(const cl_image_format& format, const cl_image_desc& shape, cl_mem_flags flags = 0,
               void* host = nullptr) const {
    return Memory(create(clCreateImage, context(), flags, &format, &shape, host));
  }

  template <class T>
  std::vector<T> read_pixels(cl_mem image, const Size3& region, const Size3& origin = {}) const {
    const auto pixel = info<size_t>(clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE);
    std::vector<T> items(region[0] * region[1] * region[2] * pixel / sizeof(T));
    explain(clEnqueueReadImage(queue(), image, CL_TRUE, origin.data(), region.data(), 0, 0, items.data(), 0,
                               nullptr, nullptr),
            "clEnqueueReadImage");
    return items;
  }
};

}  // namespace weft::test

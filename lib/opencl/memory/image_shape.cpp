#include "opencl/memory/image_shape.h"

namespace weft {

bool is_image_type(cl_mem_object_type type) {
  return type >= CL_MEM_OBJECT_IMAGE2D && type <= CL_MEM_OBJECT_IMAGE1D_BUFFER;
}

Size3 largest_sides(const Context& context, cl_mem_object_type type) {
  Size3 most{};
  for (const Capabilities* device : require_feature(context, Feature::images, "images")) {
    const ImageLimits& limits = device->images;
    Size3 sides{limits.side_2d, limits.side_2d, limits.layers};
    if (type == CL_MEM_OBJECT_IMAGE3D) sides.fill(limits.side_3d);
    if (type == CL_MEM_OBJECT_IMAGE1D_BUFFER) sides[0] = limits.buffer_pixels;
    for (size_t i = 0; i < 3; ++i) most[i] = std::max(most[i], sides[i]);
  }
  return most;
}

PixelLayout checked_pixel(const cl_image_format* format) {
  const std::optional<PixelLayout> pixel = format != nullptr ? pixel_layout(*format) : std::nullopt;
  if (!pixel)
    fail(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
         "the format is null, or its channel order and data type do not go together");
  return *pixel;
}

ImageShape read_shape(const Context& context, const cl_image_format* format,
                      const cl_image_desc* description) {
  const PixelLayout pixel = checked_pixel(format);
  require(description != nullptr && is_image_type(description->image_type), CL_INVALID_IMAGE_DESCRIPTOR,
          "image_desc is null, or its image_type is not a type of image");
  require(description->num_mip_levels == 0 && description->num_samples == 0, CL_INVALID_IMAGE_DESCRIPTOR,
          "num_mip_levels and num_samples must be zero");
  ImageShape shape{description->image_type, *format, pixel.bytes()};
  shape.size[0] = description->image_width;
  if (shape.has_rows()) shape.size[1] = description->image_height;
  if (shape.has_slices())
    shape.size[2] = shape.is_array() ? description->image_array_size : description->image_depth;

  const Size3 most = largest_sides(context, shape.type);
  for (size_t i = 0; i < 3; ++i) {
    require(shape.size[i] != 0, CL_INVALID_IMAGE_DESCRIPTOR, "a side of the image is zero");
    require(shape.size[i] <= most[i], CL_INVALID_IMAGE_SIZE, "a side of the image is ", shape.size[i],
            ", and the limit is ", most[i]);
  }
  shape.row_pitch = shape.size[0] * shape.pixel_bytes;
  require(shape.size[1] * shape.size[2] <= SIZE_MAX / shape.row_pitch, CL_INVALID_IMAGE_SIZE,
          "the image is larger than the address space");
  shape.slice_pitch = shape.row_pitch * shape.size[1];
  return shape;
}

ImageShape with_pitches(ImageShape shape, const cl_image_desc& description) {
  const size_t least_row = shape.row_pitch;
  if (description.image_row_pitch != 0) shape.row_pitch = description.image_row_pitch;
  require(shape.row_pitch >= least_row && shape.row_pitch % shape.pixel_bytes == 0 &&
              shape.row_pitch <= SIZE_MAX / shape.size[1],
          CL_INVALID_IMAGE_DESCRIPTOR,
          "image_row_pitch is less than a row, or not a multiple of the pixel size");
  require(shape.size[1] == 1 || shape.row_pitch / shape.pixel_bytes <= INT32_MAX / shape.size[1],
          CL_INVALID_IMAGE_SIZE, "a slice spans 2^31 pixels or more, including the padding of its rows");
  const size_t least_slice = shape.row_pitch * shape.size[1];
  shape.slice_pitch =
      shape.has_slices() && description.image_slice_pitch != 0 ? description.image_slice_pitch : least_slice;
  require(shape.slice_pitch >= least_slice && shape.slice_pitch % shape.pixel_bytes == 0 &&
              shape.slice_pitch <= SIZE_MAX / shape.size[2],
          CL_INVALID_IMAGE_DESCRIPTOR,
          "image_slice_pitch is less than a slice, or not a multiple of the pixel size");
  return shape;
}

}  // namespace weft

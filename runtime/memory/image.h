#pragma once

#include "abi/image_descriptor.h"
#include "runtime/device/operations.h"

namespace weft {

/// Every type of image is stored as rows and slices of pixels. The layers of an array are its slices, even in
/// a 1D array.
struct ImageShape {
  cl_mem_object_type type = CL_MEM_OBJECT_IMAGE2D;
  cl_image_format format{};
  size_t pixel_bytes = 0;
  Size3 size{1, 1, 1};
  size_t row_pitch = 0;
  size_t slice_pitch = 0;

  bool has_rows() const {
    return type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
           type == CL_MEM_OBJECT_IMAGE3D;
  }
  bool is_array() const { return type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY; }
  bool has_slices() const { return is_array() || type == CL_MEM_OBJECT_IMAGE3D; }
  size_t bytes() const { return slice_pitch * size[2]; }
  /// Converts a region's size from pixels to bytes, rows and slices.
  Size3 in_bytes(const Size3& pixels) const { return {pixels[0] * pixel_bytes, pixels[1], pixels[2]}; }
};

class Image : public Memory {
 public:
  Image(Context& context, MemoryRequest request, const ImageShape& shape)
      : Memory(context, std::move(request), shape.bytes()), shape_(shape) {}
  /// An image that shares the storage of a buffer or of another image.
  Image(Memory& parent, MemoryRequest request, const ImageShape& shape)
      : Memory(parent, std::move(request), 0, shape.bytes()), shape_(shape) {}

  cl_mem_object_type type() const override { return shape_.type; }
  const ImageShape& shape() const { return shape_; }
  uint32_t packed_format() const { return descriptor_.format; }
  /// The format for the compiler. It has has_textures_flag unless `texture_in` is known to fail for the
  /// device.
  uint32_t format_on(Device& device);
  /// The address of the ImageDescriptor that kernels get for this image, in a device's memory. Null stands
  /// for the host's.
  uintptr_t descriptor_in(DeviceMemory* memory);
  /// Creates the image's texture at the first call, and adds it to that descriptor. Null if there can be
  /// none.
  Texture* texture_in(DeviceMemory& memory);

  Location location_of(const Size3& pixel) {
    return {this, pixel[0] * shape_.pixel_bytes + pixel[1] * shape_.row_pitch + pixel[2] * shape_.slice_pitch,
            shape_.row_pitch, shape_.slice_pitch};
  }

 private:
  /// What a device's kernels read the image through.
  struct View {
    std::unique_ptr<DeviceMemory::Block> descriptor;
    std::optional<std::unique_ptr<Texture>> texture;  ///< Empty until a kernel needs one.
  };

  ImageDescriptor descriptor_for(DeviceMemory& memory) const;

  ImageShape shape_;
  ImageDescriptor descriptor_{
      .pixels = reinterpret_cast<uintptr_t>(data()),
      .row_pitch = shape_.row_pitch,
      .slice_pitch = shape_.slice_pitch,
      .width = static_cast<uint32_t>(shape_.size[0]),
      .height = static_cast<uint32_t>(shape_.size[1]),
      .depth = static_cast<uint32_t>(shape_.size[2]),
      .format = pack_image_format(shape_.format.image_channel_order, shape_.format.image_channel_data_type)};

  std::mutex views_mutex_;  ///< Guards `views_`. It is locked before a Residency's.
  std::map<DeviceMemory*, View> views_;
};

}  // namespace weft

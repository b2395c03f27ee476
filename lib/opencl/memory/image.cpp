#include <algorithm>

#include "opencl/info.h"
#include "opencl/memory/image_shape.h"
#include "opencl/memory/memory.h"

namespace weft {
namespace {

bool contains(const std::vector<cl_image_format>& formats, const cl_image_format& wanted) {
  return std::ranges::any_of(formats, [&](const cl_image_format& format) {
    return format.image_channel_order == wanted.image_channel_order &&
           format.image_channel_data_type == wanted.image_channel_data_type;
  });
}

/// The formats that at least one of the devices supports.
std::vector<cl_image_format> supported_formats(const Context& context, cl_mem_object_type type,
                                               cl_mem_flags flags) {
  std::vector<cl_image_format> formats;
  for (const Capabilities* device : context.capabilities_with(Feature::images)) {
    for (const ImageFormat& offer : device->images.formats) {
      const cl_image_format format{offer.order, offer.data_type};
      if (offer.suits(type, flags) && !contains(formats, format)) formats.push_back(format);
    }
  }
  return formats;
}

void check_support(const Context& context, const ImageShape& shape, cl_mem_flags flags) {
  const auto matches = [&](const ImageFormat& offer) {
    return offer.order == shape.format.image_channel_order &&
           offer.data_type == shape.format.image_channel_data_type && offer.suits(shape.type, flags);
  };
  const auto supports = [&](const Capabilities* device) {
    return std::ranges::any_of(device->images.formats, matches);
  };
  require(std::ranges::any_of(context.capabilities_with(Feature::images), supports),
          CL_IMAGE_FORMAT_NOT_SUPPORTED,
          "no device in the context supports this format for this image type and these access flags");
}

cl_channel_order linear_order(cl_channel_order order) {
  return order == CL_sRGBA ? CL_RGBA : order == CL_sBGRA ? CL_BGRA : order == CL_DEPTH ? CL_R : order;
}

/// Validates an image that shares the storage of a buffer or of another image, and returns its shape.
ImageShape shape_within(const Memory& parent, ImageShape shape, const cl_image_desc& description) {
  if (parent.is_buffer()) {
    require(reinterpret_cast<uintptr_t>(parent.data()) % address_alignment(shape.pixel_bytes) == 0,
            CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "the buffer's host_ptr is not a multiple of ",
            address_alignment(shape.pixel_bytes));
    if (shape.has_rows() || shape.has_slices()) {
      require(description.image_row_pitch % shape.pixel_bytes == 0 &&
                  (!shape.has_slices() || description.image_slice_pitch % shape.pixel_bytes == 0),
              CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "a pitch is not a multiple of the pixel size");
      shape = with_pitches(shape, description);
    }
    require(shape.bytes() <= parent.size(), CL_INVALID_IMAGE_SIZE, "the image needs ", shape.bytes(),
            " bytes, and the buffer has ", parent.size());
    return shape;
  }
  require(parent.is_image(), CL_INVALID_IMAGE_DESCRIPTOR, "an image cannot be created from a pipe");
  ImageShape parents = static_cast<const Image&>(parent).shape();
  require(shape.type == CL_MEM_OBJECT_IMAGE2D && parents.type == shape.type && parents.size == shape.size,
          CL_INVALID_IMAGE_DESCRIPTOR,
          "an image that is created from another must be 2D, as must the other, and have the same size");
  require(
      parents.format.image_channel_data_type == shape.format.image_channel_data_type &&
          linear_order(parents.format.image_channel_order) == linear_order(shape.format.image_channel_order),
      CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
      "the format is not compatible with that of the image that this one is created from");
  parents.format = shape.format;
  return parents;
}

HandleTo<Image> create_image(cl_context context, const cl_mem_properties* properties, cl_mem_flags flags,
                             const cl_image_format* format, const cl_image_desc* description,
                             void* host_pointer) {
  Context& owner = checked(context);
  check_memory_flags(flags);
  const ImageShape dense = read_shape(owner, format, description);
  if (description->mem_object != nullptr || dense.type == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
    Memory& parent = checked(description->mem_object, CL_INVALID_IMAGE_DESCRIPTOR);
    require(&parent.context() == &owner, CL_INVALID_IMAGE_DESCRIPTOR,
            "image_desc's mem_object is in another context");
    const cl_mem_flags inherited = flags_within(parent, flags);
    require((parent.flags() & ~flags & immutable_memory) == 0, CL_INVALID_VALUE,
            "an image of an immutable memory object needs CL_MEM_IMMUTABLE_EXT");
    MemoryRequest request = read_memory_request(owner, properties, flags, host_pointer);
    require(!request.import, CL_INVALID_PROPERTY,
            "an image cannot have both a mem_object and an external handle");
    request.flags = inherited;
    check_support(owner, dense, request.flags);
    return publish(make<Image>(parent, std::move(request), shape_within(parent, dense, *description)));
  }

  MemoryRequest request = read_memory_request(owner, properties, flags, host_pointer);
  check_initial_contents(request);
  const bool keeps_pitches = (flags & CL_MEM_USE_HOST_PTR) != 0 || request.import;
  require(host_pointer != nullptr || keeps_pitches ||
              (description->image_row_pitch == 0 && description->image_slice_pitch == 0),
          CL_INVALID_IMAGE_DESCRIPTOR, "the pitches must be zero if host_ptr is null");
  check_support(owner, dense, flags);
  require(dense.bytes() <= owner.max_allocation_bytes(), CL_MEM_OBJECT_ALLOCATION_FAILURE, "the image needs ",
          dense.bytes(), " bytes, and the limit is ", owner.max_allocation_bytes());
  const ImageShape hosts = with_pitches(dense, *description);
  const Ref<Image> image = make<Image>(owner, std::move(request), keeps_pitches ? hosts : dense);
  copy_in(*image, {host_location(host_pointer, hosts.row_pitch, hosts.slice_pitch), image->location_of({}),
                   dense.in_bytes(dense.size)});
  return publish(image);
}

/// Implements clCreateImage2D and clCreateImage3D. They have no descriptor, so its errors become
/// CL_INVALID_IMAGE_SIZE.
HandleTo<Image> create_old_image(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                                 const cl_image_desc& description, void* host_pointer) {
  try {
    return create_image(context, nullptr, flags, format, &description, host_pointer);
  } catch (const Error& error) {
    throw Error(error.code == CL_INVALID_IMAGE_DESCRIPTOR ? CL_INVALID_IMAGE_SIZE : error.code, error.what());
  }
}

void image_info(const Image& image, cl_image_info name, InfoReply reply) {
  const ImageShape& shape = image.shape();
  const Memory* buffer = image.parent() != nullptr && image.parent()->is_buffer() ? image.parent() : nullptr;
  switch (name) {
    case CL_IMAGE_FORMAT: return reply.as<cl_image_format>(shape.format);
    case CL_IMAGE_ELEMENT_SIZE: return reply.as<size_t>(shape.pixel_bytes);
    case CL_IMAGE_ROW_PITCH: return reply.as<size_t>(shape.row_pitch);
    case CL_IMAGE_SLICE_PITCH: return reply.as<size_t>(shape.has_slices() ? shape.slice_pitch : 0);
    case CL_IMAGE_WIDTH: return reply.as<size_t>(shape.size[0]);
    case CL_IMAGE_HEIGHT: return reply.as<size_t>(shape.has_rows() ? shape.size[1] : 0);
    case CL_IMAGE_DEPTH: return reply.as<size_t>(shape.type == CL_MEM_OBJECT_IMAGE3D ? shape.size[2] : 0);
    case CL_IMAGE_ARRAY_SIZE: return reply.as<size_t>(shape.is_array() ? shape.size[2] : 0);
    case CL_IMAGE_BUFFER: return reply.as<cl_mem>(handle(buffer));
    case CL_IMAGE_NUM_MIP_LEVELS:
    case CL_IMAGE_NUM_SAMPLES: return reply.as<cl_uint>(0);
    default: InfoReply::unknown(name);
  }
}

}  // namespace
}  // namespace weft

using namespace weft;

cl_mem CL_API_CALL clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                                 const cl_image_desc* description, void* host_pointer, cl_int* status) {
  return guarded(status,
                 [&] { return create_image(context, nullptr, flags, format, description, host_pointer); });
}

cl_mem CL_API_CALL clCreateImageWithProperties(cl_context context, const cl_mem_properties* properties,
                                               cl_mem_flags flags, const cl_image_format* format,
                                               const cl_image_desc* description, void* host_pointer,
                                               cl_int* status) {
  return guarded(status,
                 [&] { return create_image(context, properties, flags, format, description, host_pointer); });
}

cl_mem CL_API_CALL clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                                   size_t width, size_t height, size_t row_pitch, void* host_pointer,
                                   cl_int* status) {
  return guarded(status, [&] {
    return create_old_image(context, flags, format, {CL_MEM_OBJECT_IMAGE2D, width, height, 0, 0, row_pitch},
                            host_pointer);
  });
}

cl_mem CL_API_CALL clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                                   size_t width, size_t height, size_t depth, size_t row_pitch,
                                   size_t slice_pitch, void* host_pointer, cl_int* status) {
  return guarded(status, [&] {
    checked(context);
    require(depth > 1, CL_INVALID_IMAGE_SIZE, "image_depth must be at least 2");
    return create_old_image(context, flags, format,
                            {CL_MEM_OBJECT_IMAGE3D, width, height, depth, 0, row_pitch, slice_pitch},
                            host_pointer);
  });
}

cl_int CL_API_CALL clGetSupportedImageFormats(cl_context context, cl_mem_flags flags, cl_mem_object_type type,
                                              cl_uint capacity, cl_image_format* formats, cl_uint* count) {
  return guarded([&] {
    const Context& owner = checked(context);
    check_memory_flags(flags);
    require(is_image_type(type), CL_INVALID_VALUE, type, " is not a type of image");
    require(formats == nullptr || capacity != 0, CL_INVALID_VALUE,
            "image_formats is given, but num_entries is zero");
    const std::vector<cl_image_format> supported = supported_formats(owner, type, flags);
    if (formats != nullptr)
      std::copy_n(supported.begin(), std::min<size_t>(capacity, supported.size()), formats);
    if (count != nullptr) *count = supported.size();
  });
}

cl_int CL_API_CALL clGetImageInfo(cl_mem image, cl_image_info name, size_t capacity, void* value,
                                  size_t* size) {
  return guarded([&] { image_info(checked_image(image), name, {capacity, value, size}); });
}

#include "opencl/extensions/extension.h"
#include "opencl/memory/image_shape.h"
#include "opencl/memory/memory.h"

namespace weft {
namespace {

constexpr size_t largest_pixel_bytes = sizeof(cl_float4);

/// The longest that one side can be. `types` are those that have the side. If the description names no type,
/// the answer holds for all of them.
cl_uint longest_side(const Context& context, const cl_image_desc* description, size_t side,
                     std::initializer_list<cl_mem_object_type> types) {
  const cl_mem_object_type wanted = description != nullptr ? description->image_type : 0;
  size_t longest = SIZE_MAX;
  for (const cl_mem_object_type type : types)
    if (wanted == 0 || wanted == type) longest = std::min(longest, largest_sides(context, type)[side]);
  require(longest != SIZE_MAX, CL_INVALID_IMAGE_DESCRIPTOR, "an image of that type has no such side");
  return longest;
}

void requirement(const Context& context, const cl_image_format* format, const cl_image_desc* description,
                 cl_uint name, InfoReply reply) {
  const size_t pixel_bytes = format != nullptr ? checked_pixel(format).bytes() : largest_pixel_bytes;
  require(description == nullptr || description->image_type == 0 || is_image_type(description->image_type),
          CL_INVALID_IMAGE_DESCRIPTOR, "image_type is not a type of image");
  const auto longest = [&](size_t side, std::initializer_list<cl_mem_object_type> types) {
    reply.as<cl_uint>(longest_side(context, description, side, types));
  };
  const auto alignment = [&](size_t bytes) {
    require(description == nullptr || description->image_type == 0 || description->image_width != 0,
            CL_INVALID_IMAGE_DESCRIPTOR, "image_width is zero");
    reply.as<size_t>(bytes);
  };
  switch (name) {
    case CL_IMAGE_REQUIREMENTS_BASE_ADDRESS_ALIGNMENT_EXT: return alignment(address_alignment(pixel_bytes));
    case CL_IMAGE_REQUIREMENTS_ROW_PITCH_ALIGNMENT_EXT:
    case CL_IMAGE_REQUIREMENTS_SLICE_PITCH_ALIGNMENT_EXT: return alignment(pixel_bytes);
    case CL_IMAGE_REQUIREMENTS_SIZE_EXT:
      require(format != nullptr && description != nullptr, CL_INVALID_VALUE,
              "the size depends on image_format and image_desc, and one is null");
      return reply.as<size_t>(with_pitches(read_shape(context, format, description), *description).bytes());
    case CL_IMAGE_REQUIREMENTS_MAX_WIDTH_EXT:
      return longest(0, {CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_MEM_OBJECT_IMAGE1D_ARRAY,
                         CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_OBJECT_IMAGE3D});
    case CL_IMAGE_REQUIREMENTS_MAX_HEIGHT_EXT:
      return longest(1, {CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_OBJECT_IMAGE3D});
    case CL_IMAGE_REQUIREMENTS_MAX_DEPTH_EXT: return longest(2, {CL_MEM_OBJECT_IMAGE3D});
    case CL_IMAGE_REQUIREMENTS_MAX_ARRAY_SIZE_EXT:
      return longest(2, {CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_OBJECT_IMAGE2D_ARRAY});
    default: InfoReply::unknown(name);
  }
}

cl_int CL_API_CALL get_image_requirements(cl_context context, const cl_mem_properties* properties,
                                          cl_mem_flags flags, const cl_image_format* format,
                                          const cl_image_desc* description, cl_uint name, size_t capacity,
                                          void* value, size_t* size) {
  return guarded(
      [&] {
        const Context& owner = checked(context);
        read_memory_properties(properties, /*is_buffer=*/false);
        check_memory_flags(flags);
        requirement(owner, format, description, name, {capacity, value, size});
      },
      "clGetImageRequirementsInfoEXT");
}

}  // namespace

Extension image_requirements_info_extension() {
  return {.name = "cl_ext_image_requirements_info",
          .version = CL_MAKE_VERSION(0, 5, 0),
          .is_offered = if_device_has<Feature::images>,
          .functions = {{"clGetImageRequirementsInfoEXT", get_image_requirements}}};
}

}  // namespace weft

// Tests the creation of images and samplers, and their queries.
#include "images.h"

namespace weft::test {
namespace {

class Images : public ImageApi {
 protected:
  cl_int status_for(const cl_image_format& format, const cl_image_desc& shape, cl_mem_flags flags = 0,
                    void* host = nullptr) const {
    return status_of(clCreateImage, context(), flags, &format, &shape, host);
  }

  std::vector<std::pair<cl_channel_order, cl_channel_type>> formats(cl_mem_flags flags,
                                                                    cl_mem_object_type type) const {
    cl_uint count = 0;
    check(clGetSupportedImageFormats(context(), flags, type, 0, nullptr, &count));
    std::vector<cl_image_format> list(count);
    check(clGetSupportedImageFormats(context(), flags, type, count, list.data(), nullptr));
    std::vector<std::pair<cl_channel_order, cl_channel_type>> pairs;
    pairs.reserve(count);
    for (const auto& [order, data_type] : list) pairs.emplace_back(order, data_type);
    return pairs;
  }
};
WEFT_ON_DEVICES_WITH("__opencl_c_images", Images);

size_t size_info(cl_mem image, cl_image_info name) { return info<size_t>(clGetImageInfo, image, name); }

TEST_P(Images, EveryImageTypeSupportsTheFullProfileFormats) {
  std::vector<std::pair<cl_channel_order, cl_channel_type>> wanted = {{CL_BGRA, CL_UNORM_INT8}};
  for (const cl_channel_order order : {CL_R, CL_RG, CL_RGBA}) {
    for (const cl_channel_type type :
         {CL_UNORM_INT8, CL_UNORM_INT16, CL_SNORM_INT8, CL_SNORM_INT16, CL_SIGNED_INT8, CL_SIGNED_INT16,
          CL_SIGNED_INT32, CL_UNSIGNED_INT8, CL_UNSIGNED_INT16, CL_UNSIGNED_INT32, CL_HALF_FLOAT, CL_FLOAT})
      wanted.emplace_back(order, type);
  }
  for (const cl_mem_object_type type :
       {CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_MEM_OBJECT_IMAGE1D_ARRAY,
        CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_OBJECT_IMAGE3D}) {
    for (const cl_mem_flags flags : {CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY, CL_MEM_KERNEL_READ_AND_WRITE})
      EXPECT_THAT(formats(flags, type), IsSupersetOf(wanted)) << type << " " << flags;
  }
  wanted = {{CL_sRGBA, CL_UNORM_INT8}, {CL_DEPTH, CL_UNORM_INT16}, {CL_DEPTH, CL_FLOAT}};
  EXPECT_THAT(formats(CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D), IsSupersetOf(wanted));
  EXPECT_REFUSED(clGetSupportedImageFormats(context(), 0, CL_MEM_OBJECT_BUFFER, 0, nullptr, nullptr),
                 CL_INVALID_VALUE);
}

TEST_P(Images, ReportZeroForDimensionsThatTheirTypeDoesNotHave) {
  const auto sizes = [&](cl_mem_object_type type) {
    const Memory made = image(
        rgba_bytes,
        {.image_type = type, .image_width = 5, .image_height = 4, .image_depth = 3, .image_array_size = 2});
    EXPECT_EQ(info<cl_mem_object_type>(clGetMemObjectInfo, made, CL_MEM_TYPE), type);
    EXPECT_EQ(size_info(made, CL_IMAGE_ELEMENT_SIZE), 4U);
    return std::array{size_info(made, CL_IMAGE_WIDTH), size_info(made, CL_IMAGE_HEIGHT),
                      size_info(made, CL_IMAGE_DEPTH), size_info(made, CL_IMAGE_ARRAY_SIZE)};
  };
  EXPECT_THAT(sizes(CL_MEM_OBJECT_IMAGE1D), ElementsAre(5, 0, 0, 0));
  EXPECT_THAT(sizes(CL_MEM_OBJECT_IMAGE1D_ARRAY), ElementsAre(5, 0, 0, 2));
  EXPECT_THAT(sizes(CL_MEM_OBJECT_IMAGE2D), ElementsAre(5, 4, 0, 0));
  EXPECT_THAT(sizes(CL_MEM_OBJECT_IMAGE2D_ARRAY), ElementsAre(5, 4, 0, 2));
  EXPECT_THAT(sizes(CL_MEM_OBJECT_IMAGE3D), ElementsAre(5, 4, 3, 0));
}

TEST_P(Images, AreCreatedFromHostMemoryWithItsPitch) {
  std::vector<int> host = {1, 2, -1, 3, 4, -1};
  for (const cl_mem_flags flags : {CL_MEM_COPY_HOST_PTR, CL_MEM_USE_HOST_PTR}) {
    EXPECT_THAT(read_pixels<int>(image(one_int, flat(2, 2, 12), flags, host.data()), {2, 2, 1}),
                ElementsAre(1, 2, 3, 4));
    const Memory old_style(create(clCreateImage2D, context(), flags, &one_int, 2, 2, 12, host.data()));
    EXPECT_THAT(read_pixels<int>(old_style, {2, 2, 1}), ElementsAre(1, 2, 3, 4));
    const Memory volume(create(clCreateImage3D, context(), flags, &one_int, 1, 2, 2, 4, 12, host.data()));
    EXPECT_THAT(read_pixels<int>(volume, {1, 2, 2}), ElementsAre(1, 2, 3, 4));
  }
}

TEST_P(Images, A1dImageFromALargerBufferKeepsItsOwnWidth) {
  const Memory pixels = buffer_of(counting(128));
  const Memory line =
      image(one_int, {.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = 100, .buffer = pixels});
  const Memory out = buffer<int>(2);
  run(kernel_of(R"(kernel void k(global int2* out, read_only image1d_buffer_t line) {
                     *out = (int2)(get_image_width(line), read_imagei(line, 99).x);
                   })"),
      {{1}}, out, line);
  EXPECT_THAT(read<int>(out), ElementsAre(100, 99));
  EXPECT_EQ(size_info(line, CL_IMAGE_WIDTH), 100U);
  EXPECT_EQ(info<cl_mem>(clGetImageInfo, line, CL_IMAGE_BUFFER), pixels.get());
  EXPECT_REFUSED(
      status_for(one_int, {.image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = 129, .buffer = pixels}),
      CL_INVALID_IMAGE_SIZE);
}

TEST_P(Images, A2dImageFromABufferSharesItsMemory) {
  const int pitch = 4 * device_info<cl_uint>(CL_DEVICE_IMAGE_PITCH_ALIGNMENT);
  const Memory pixels = buffer_of(counting(2 * pitch));
  cl_image_desc shape = flat(2, 2, pitch * sizeof(int));
  shape.buffer = pixels;
  const Memory view = image(one_int, shape);
  run(append_digit(), {{1}}, pixels, 7);
  EXPECT_THAT(read_pixels<int>(view, {2, 2, 1}), ElementsAre(7, 1, pitch, pitch + 1));
}

TEST_P(Images, RefuseBadArguments) {
  std::array<int, 16> host{};
  EXPECT_REFUSED(status_for({CL_RGB, CL_FLOAT}, flat(1, 1)), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  EXPECT_REFUSED(status_for({CL_RGBA, 0}, flat(1, 1)), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  EXPECT_REFUSED(status_of(clCreateImage, context(), 0, &one_int, nullptr, nullptr),
                 CL_INVALID_IMAGE_DESCRIPTOR);
  EXPECT_REFUSED(status_for(one_int, {.image_type = CL_MEM_OBJECT_BUFFER, .image_width = 1}),
                 CL_INVALID_IMAGE_DESCRIPTOR);
  EXPECT_REFUSED(status_for(one_int, flat(device_info<size_t>(CL_DEVICE_IMAGE2D_MAX_WIDTH) + 1, 1)),
                 CL_INVALID_IMAGE_SIZE);
  EXPECT_REFUSED(status_for(one_int, flat(2, 2, 8)), CL_INVALID_IMAGE_DESCRIPTOR);
  for (const size_t pitch : {4, 9})
    EXPECT_REFUSED(status_for(one_int, flat(2, 2, pitch), CL_MEM_USE_HOST_PTR, &host),
                   CL_INVALID_IMAGE_DESCRIPTOR);
  EXPECT_REFUSED(status_for(one_int, flat(2, 2), CL_MEM_COPY_HOST_PTR), CL_INVALID_HOST_PTR);
  EXPECT_REFUSED(clGetImageInfo(buffer<int>(1), CL_IMAGE_WIDTH, 0, nullptr, nullptr), CL_INVALID_MEM_OBJECT);
}

TEST_P(Images, SamplerQueriesReturnTheirProperties) {
  const auto settings = [](cl_sampler sampler) {
    return std::array{info<cl_bool>(clGetSamplerInfo, sampler, CL_SAMPLER_NORMALIZED_COORDS),
                      info<cl_addressing_mode>(clGetSamplerInfo, sampler, CL_SAMPLER_ADDRESSING_MODE),
                      info<cl_filter_mode>(clGetSamplerInfo, sampler, CL_SAMPLER_FILTER_MODE)};
  };
  const std::vector<cl_sampler_properties> linear = {CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, 0};
  const Sampler listed(create(clCreateSamplerWithProperties, context(), linear.data()));
  EXPECT_THAT(settings(listed), ElementsAre(CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_LINEAR));
  EXPECT_EQ(info_list<cl_sampler_properties>(clGetSamplerInfo, listed, CL_SAMPLER_PROPERTIES), linear);
  const Sampler old_style(create(clCreateSampler, context(), CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST));
  EXPECT_THAT(settings(old_style), ElementsAre(CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST));
}

TEST_P(Images, SamplersRefuseBadArguments) {
  const auto status = [&](std::vector<cl_sampler_properties> properties) {
    return status_of(clCreateSamplerWithProperties, context(), properties.data());
  };
  EXPECT_REFUSED(status({unknown_query, 0, 0}), CL_INVALID_VALUE);
  EXPECT_REFUSED(status({CL_SAMPLER_FILTER_MODE, CL_ADDRESS_NONE, 0}), CL_INVALID_VALUE);
  EXPECT_REFUSED(status({CL_SAMPLER_NORMALIZED_COORDS, CL_TRUE, CL_SAMPLER_NORMALIZED_COORDS, CL_TRUE, 0}),
                 CL_INVALID_VALUE);
  EXPECT_REFUSED(status_of(clCreateSampler, context(), CL_TRUE, 0, CL_FILTER_LINEAR), CL_INVALID_VALUE);
}

}  // namespace
}  // namespace weft::test

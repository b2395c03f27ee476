// Tests immutable memory objects, the requirements of images, and images from buffers.
#include "fixture.h"
#include "support/text.h"

namespace weft::test {
namespace {

constexpr cl_mem_flags immutable = 1 << 6;
constexpr cl_image_format one_int{CL_R, CL_SIGNED_INT32};
constexpr Offered<cl_int(cl_context, const cl_mem_properties*, cl_mem_flags, const cl_image_format*,
                         const cl_image_desc*, cl_uint, size_t, void*, size_t*)>
    get_requirement{"clGetImageRequirementsInfoEXT"};

class Immutable : public Api {
 protected:
  std::vector<int> values_ = counting(256);
  Memory data_ = new_buffer(immutable | CL_MEM_COPY_HOST_PTR, 1024, values_.data());
};
WEFT_ON_EVERY_DEVICE(Immutable);

TEST_P(Immutable, BuffersAreReadLikeAnyOther) {
  const Memory out = buffer<int>(1);
  run(kernel_of(
          "kernel void k(global int* out, const global int* a, constant int* b) { *out = a[3] * b[5]; }"),
      {{1}}, out, data_, data_);
  EXPECT_THAT(read<int>(out), ElementsAre(15));
  EXPECT_EQ(read<int>(data_), values_);
}

TEST_P(Immutable, NoCommandWritesABufferOrItsParts) {
  const Kernel writer = append_digit();
  const Memory source = buffer<int>(1);
  for (const Memory& target : {data_, sub_buffer(data_, alignment(), 4)}) {
    EXPECT_REFUSED(clEnqueueWriteBuffer(queue(), target, CL_TRUE, 0, 4, &values_[9], 0, nullptr, nullptr),
                   CL_INVALID_OPERATION);
    EXPECT_REFUSED(clEnqueueFillBuffer(queue(), target, &values_[9], 4, 0, 4, 0, nullptr, nullptr),
                   CL_INVALID_OPERATION);
    EXPECT_REFUSED(clEnqueueCopyBuffer(queue(), source, target, 0, 0, 4, 0, nullptr, nullptr),
                   CL_INVALID_OPERATION);
    EXPECT_REFUSED(
        status_of(clEnqueueMapBuffer, queue(), target, CL_TRUE, CL_MAP_WRITE, 0, 4, 0, nullptr, nullptr),
        CL_INVALID_OPERATION);
    EXPECT_REFUSED(clSetKernelArg(writer, 0, sizeof(cl_mem), target.address()), CL_INVALID_ARG_VALUE);
  }
  EXPECT_EQ(read<int>(data_), values_);
}

TEST_P(Immutable, AnImageCannotBeMappedForWriting) {
  const cl_image_desc shape{CL_MEM_OBJECT_IMAGE1D, 4};
  const Memory image(
      create(clCreateImage, context(), immutable | CL_MEM_COPY_HOST_PTR, &one_int, &shape, values_.data()));
  const size_t origin[] = {0, 0, 0};
  const size_t region[] = {4, 1, 1};
  EXPECT_REFUSED(status_of(clEnqueueMapImage, queue(), image, CL_TRUE, CL_MAP_WRITE, origin, region, nullptr,
                           nullptr, 0, nullptr, nullptr),
                 CL_INVALID_OPERATION);
}

TEST_P(Immutable, NeedsContentsAndExcludesFlagsForWriting) {
  EXPECT_REFUSED(status_of(clCreateBuffer, context(), immutable, 4, nullptr), CL_INVALID_VALUE);
  const cl_buffer_region region{0, 4};
  for (const cl_mem_flags flag : {CL_MEM_READ_WRITE, CL_MEM_WRITE_ONLY, CL_MEM_HOST_WRITE_ONLY}) {
    EXPECT_REFUSED(
        status_of(clCreateBuffer, context(), immutable | flag | CL_MEM_USE_HOST_PTR, 4, values_.data()),
        CL_INVALID_VALUE);
    EXPECT_REFUSED(status_of(clCreateSubBuffer, data_, flag, CL_BUFFER_CREATE_TYPE_REGION, &region),
                   CL_INVALID_VALUE);
  }
}

using ImagesFromBuffers = Immutable;
WEFT_ON_DEVICES_WITH("cl_ext_image_from_buffer", ImagesFromBuffers);

TEST_P(ImagesFromBuffers, OfEveryTypeFollowTheirPitches) {
  for (const auto& [type, name, place, index] :
       std::vector<std::tuple<cl_mem_object_type, std::string, std::string, int>>{
           {CL_MEM_OBJECT_IMAGE1D, "image1d_t", "2", 2},
           {CL_MEM_OBJECT_IMAGE1D_ARRAY, "image1d_array_t", "(int2)(2, 3)", 2 + 3 * 40},
           {CL_MEM_OBJECT_IMAGE2D_ARRAY, "image2d_array_t", "(int4)(2, 1, 3, 0)", 2 + 5 + 3 * 40},
           {CL_MEM_OBJECT_IMAGE3D, "image3d_t", "(int4)(1, 2, 3, 0)", 1 + 2 * 5 + 3 * 40}}) {
    cl_image_desc shape{type, 3, 3, 4, 4, 20, 160};
    shape.mem_object = data_;
    EXPECT_REFUSED(status_of(clCreateImage, context(), CL_MEM_READ_ONLY, &one_int, &shape, nullptr),
                   CL_INVALID_VALUE);
    const Memory image(create(clCreateImage, context(), immutable, &one_int, &shape, nullptr));
    const Memory out = buffer<int>(1);
    run(kernel_of(concat("kernel void k(global int* out, ", name, " in) { *out = read_imagei(in, ", place,
                         ").x; }")),
        {{1}}, out, image);
    EXPECT_THAT(read<int>(out), ElementsAre(index)) << name;
  }
}

TEST_P(ImagesFromBuffers, NeedWhatTheQuerySays) {
  cl_image_desc shape{CL_MEM_OBJECT_IMAGE3D, 3, 3, 4, 0, 20, 160};
  const auto required = [&](cl_uint name) {
    return info<size_t>(get_requirement, context(), nullptr, 0, &one_int, &shape, name);
  };
  const auto creating = [&](size_t size) {
    const Memory storage = new_buffer(0, size);
    cl_image_desc within = shape;
    within.mem_object = storage;
    cl_int status = CL_SUCCESS;
    const Memory image(clCreateImage(context(), 0, &one_int, &within, nullptr, &status));
    return status;
  };
  EXPECT_EQ(required(CL_IMAGE_REQUIREMENTS_SIZE_EXT), 640U);
  EXPECT_EQ(creating(640), CL_SUCCESS);
  EXPECT_REFUSED(creating(639), CL_INVALID_IMAGE_SIZE);
  shape.image_slice_pitch += required(CL_IMAGE_REQUIREMENTS_SLICE_PITCH_ALIGNMENT_EXT) / 2;
  EXPECT_REFUSED(creating(1024), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);

  EXPECT_EQ(info<cl_uint>(get_requirement, context(), nullptr, 0, nullptr, &shape,
                          CL_IMAGE_REQUIREMENTS_MAX_DEPTH_EXT),
            device_info<size_t>(CL_DEVICE_IMAGE3D_MAX_DEPTH));
  EXPECT_REFUSED(get_requirement(context(), nullptr, 0, nullptr, &shape,
                                 CL_IMAGE_REQUIREMENTS_MAX_ARRAY_SIZE_EXT, 0, nullptr, nullptr),
                 CL_INVALID_IMAGE_DESCRIPTOR);
  EXPECT_REFUSED(get_requirement(context(), nullptr, 0, nullptr, &shape, CL_IMAGE_REQUIREMENTS_SIZE_EXT, 0,
                                 nullptr, nullptr),
                 CL_INVALID_VALUE);
  const cl_image_desc empty{CL_MEM_OBJECT_IMAGE1D};
  EXPECT_REFUSED(get_requirement(context(), nullptr, 0, &one_int, &empty,
                                 CL_IMAGE_REQUIREMENTS_ROW_PITCH_ALIGNMENT_EXT, 0, nullptr, nullptr),
                 CL_INVALID_IMAGE_DESCRIPTOR);
}

}  // namespace
}  // namespace weft::test

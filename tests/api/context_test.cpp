#include <atomic>

#include "fixture.h"

namespace weft::test {
namespace {

class Contexts : public Api {};
WEFT_ON_EVERY_DEVICE(Contexts);

cl_context_properties platform_property() { return reinterpret_cast<cl_context_properties>(weft_platform()); }

TEST_P(Contexts, ReportTheirPropertiesAndDropDuplicateDevices) {
  const std::vector<cl_context_properties> properties = {CL_CONTEXT_PLATFORM, platform_property(), 0};
  const std::array twice = {device(), device()};
  const Context made(create(clCreateContext, properties.data(), 2, twice.data(), nullptr, nullptr));
  EXPECT_EQ(info_list<cl_context_properties>(clGetContextInfo, made, CL_CONTEXT_PROPERTIES), properties);
  EXPECT_THAT(info_list<cl_device_id>(clGetContextInfo, made, CL_CONTEXT_DEVICES), ElementsAre(device()));
  EXPECT_EQ(info<cl_uint>(clGetContextInfo, made, CL_CONTEXT_NUM_DEVICES), 1U);
  EXPECT_THAT(info_list<cl_context_properties>(clGetContextInfo, context(), CL_CONTEXT_PROPERTIES),
              IsEmpty());
}

TEST_P(Contexts, CanBeCreatedFromADeviceType) {
  const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, platform_property(), 0};
  const Context all(create(clCreateContextFromType, properties, CL_DEVICE_TYPE_ALL, nullptr, nullptr));
  EXPECT_EQ(info_list<cl_device_id>(clGetContextInfo, all, CL_CONTEXT_DEVICES), weft_devices());
  EXPECT_EQ(status_of(clCreateContextFromType, properties, CL_DEVICE_TYPE_CUSTOM, nullptr, nullptr),
            CL_DEVICE_NOT_FOUND);
  EXPECT_EQ(status_of(clCreateContextFromType, properties, 0, nullptr, nullptr), CL_INVALID_DEVICE_TYPE);
}

TEST_P(Contexts, RefuseBadArguments) {
  cl_device_id own = device();
  const auto status_with = [&](std::vector<cl_context_properties> properties) {
    return status_of(clCreateContext, properties.data(), 1, &own, nullptr, nullptr);
  };
  EXPECT_EQ(status_with({unknown_query, 1, 0}), CL_INVALID_PROPERTY);
  EXPECT_EQ(
      status_with({CL_CONTEXT_PLATFORM, platform_property(), CL_CONTEXT_PLATFORM, platform_property(), 0}),
      CL_INVALID_PROPERTY);
  EXPECT_EQ(status_with({CL_CONTEXT_INTEROP_USER_SYNC, 7, 0}), CL_INVALID_PROPERTY);
  EXPECT_EQ(status_of(clCreateContext, nullptr, 1, &own, nullptr, &own), CL_INVALID_VALUE);
  EXPECT_REFUSED(clSetContextDestructorCallback(context(), nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_REFUSED(clGetContextInfo(context(), unknown_query, 0, nullptr, nullptr), CL_INVALID_VALUE);
}

TEST_P(Contexts, CountTheApplicationsReferences) {
  const auto references = [&] {
    return info<cl_uint>(clGetContextInfo, context(), CL_CONTEXT_REFERENCE_COUNT);
  };
  const cl_uint before = references();
  check(clRetainContext(context()));
  EXPECT_EQ(references(), before + 1);
  check(clReleaseContext(context()));
  EXPECT_EQ(references(), before);
}

TEST_P(Contexts, OutliveTheirObjectsAndRunDestructorCallbacksInReverse) {
  struct Callback {
    int digit;
    std::atomic<int>* order;
    static void CL_CALLBACK run(cl_context, void* data) {
      const auto& self = *static_cast<Callback*>(data);
      *self.order = *self.order * 10 + self.digit;
    }
  };
  std::atomic<int> order = 0;
  std::array callbacks = {Callback{1, &order}, Callback{2, &order}};
  Memory survivor;
  {
    const Session session(device());
    for (Callback& callback : callbacks)
      check(clSetContextDestructorCallback(session.context(), Callback::run, &callback));
    survivor = session.buffer<int>(4);
    session.run(session.kernel_of("kernel void k(global int* x) { *x = 1; }"), {{1}}, survivor);
  }
  const auto owner = info<cl_context>(clGetMemObjectInfo, survivor, CL_MEM_CONTEXT);
  EXPECT_EQ(info<cl_uint>(clGetContextInfo, owner, CL_CONTEXT_NUM_DEVICES), 1U);
  EXPECT_EQ(order, 0);
  survivor = {};
  EXPECT_TRUE(eventually([&] { return order == 21; })) << order;
}

TEST_P(Contexts, DoNotShareObjects) {
  const Session other(device());
  const Memory foreign = other.buffer<int>(4);
  const Event foreign_event = other.user_event();
  const Kernel foreign_kernel = other.kernel_of("kernel void k() {}");
  int value = 0;
  EXPECT_REFUSED(clEnqueueReadBuffer(queue(), foreign, CL_TRUE, 0, 4, &value, 0, nullptr, nullptr),
                 CL_INVALID_CONTEXT);
  EXPECT_REFUSED(clEnqueueMarkerWithWaitList(queue(), 1, foreign_event.address(), nullptr),
                 CL_INVALID_CONTEXT);
  EXPECT_REFUSED(try_run(foreign_kernel, {{1}}), CL_INVALID_CONTEXT);
  const Event own_event = user_event();
  const std::array mixed = {own_event.get(), foreign_event.get()};
  EXPECT_REFUSED(clWaitForEvents(2, mixed.data()), CL_INVALID_CONTEXT);
}

TEST_P(Contexts, DoNotShareKernelArguments) {
  const Session other(device());
  EXPECT_REFUSED(clSetKernelArg(append_digit(), 0, sizeof(cl_mem), other.buffer<int>(1).address()),
                 CL_INVALID_CONTEXT);
}

TEST_P(Contexts, DoNotShareImagesOrSamplers) {
  WEFT_NEEDS(has("__opencl_c_images"));
  const Session other(device());
  const cl_image_format format{CL_RGBA, CL_FLOAT};
  const cl_image_desc shape{.image_type = CL_MEM_OBJECT_IMAGE1D, .image_width = 4};
  const Memory image(create(clCreateImage, other.context(), 0, &format, &shape, nullptr));
  const Sampler sampler(create(clCreateSamplerWithProperties, other.context(), nullptr));
  const Kernel kernel = kernel_of("kernel void k(global int* x, read_only image1d_t i, sampler_t s) {}");
  EXPECT_REFUSED(clSetKernelArg(kernel, 1, sizeof(cl_mem), image.address()), CL_INVALID_CONTEXT);
  EXPECT_REFUSED(clSetKernelArg(kernel, 2, sizeof(cl_sampler), sampler.address()), CL_INVALID_CONTEXT);
}

TEST_P(Contexts, DoNotShareHeadersOrLinkInputs) {
  const Session other(device());
  const Program foreign = other.program_of("void f() {}");
  const char* name = "f.h";
  EXPECT_REFUSED(clCompileProgram(program_of("#include \"f.h\""), 0, nullptr, "", 1, foreign.address(), &name,
                                  nullptr, nullptr),
                 CL_INVALID_CONTEXT);
  check(clCompileProgram(foreign, 0, nullptr, "", 0, nullptr, nullptr, nullptr, nullptr));
  EXPECT_REFUSED(status_of(clLinkProgram, context(), 0, nullptr, "", 1, foreign.address(), nullptr, nullptr),
                 CL_INVALID_CONTEXT);
}

}  // namespace
}  // namespace weft::test

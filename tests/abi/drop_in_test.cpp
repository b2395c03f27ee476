// Tests the drop-in library, loaded by its path as a program without the SDK would load it.
#include <CL/cl_icd.h>

#include "harness/every_device.h"
#include "support/library.h"

// Headers older than OpenCL 3.1 do not declare this.
extern "C" CL_API_ENTRY cl_int CL_API_CALL clGetKernelSuggestedLocalWorkSize(cl_command_queue, cl_kernel,
                                                                             cl_uint, const size_t*,
                                                                             const size_t*, size_t*);

namespace weft::test {
namespace {

class DropIn : public testing::Test {
 protected:
  void SetUp() override {
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    check(find<decltype(clGetPlatformIDs)>("clGetPlatformIDs")(1, &platform, nullptr));
    check(
        find<decltype(clGetDeviceIDs)>("clGetDeviceIDs")(platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr));
    context =
        create(find<decltype(clCreateContext)>("clCreateContext"), nullptr, 1, &device, nullptr, nullptr);
    queue = create(find<decltype(clCreateCommandQueue)>("clCreateCommandQueue"), context, device, 0);
    buffer = create(find<decltype(clCreateBuffer)>("clCreateBuffer"), context, 0, 16, nullptr);
  }

  template <class Function>
  Function* find(const char* name) const {
    return reinterpret_cast<Function*>(library.symbol(name));
  }

  Library library = Library::open(WEFT_DROP_IN);
  cl_context context = nullptr;
  cl_command_queue queue = nullptr;
  cl_mem buffer = nullptr;
};

#define EXPORTED(name) find<decltype(name)>(#name)

/// Calls a function with all arguments zero, and returns true if it reports an error or returns null.
template <class Result, class... Parameters>
bool refuses_zeros(Result(CL_API_CALL* function)(Parameters...)) {
  if constexpr (std::is_void_v<Result>) {
    function(Parameters{}...);
    return false;
  } else if constexpr (std::is_pointer_v<Result>) {
    return function(Parameters{}...) == nullptr;
  } else {
    return function(Parameters{}...) < 0;
  }
}

// An ICD loader would reject null handles itself. With the drop-in library they reach the driver.
TEST_F(DropIn, EveryEntryPointRefusesNullArguments) {
  std::vector<std::string> accepting;
#define ENTRY_POINT(name, version, bytes, exported)                                     \
  if (std::string_view(#exported).starts_with("api") && !refuses_zeros(EXPORTED(name))) \
    accepting.push_back(#name);
#define DIRECT3D_SLOT(name)
#include WEFT_ENTRY_POINTS
  EXPECT_THAT(accepting, testing::UnorderedElementsAre("clUnloadCompiler", "clSVMFree"));
}

TEST_F(DropIn, CreatingFromOpenGlObjectsFails) {
  constexpr cl_GLenum texture_2d = 0x0DE1;
  EXPECT_EQ(status_of(EXPORTED(clCreateFromGLBuffer), context, 0, 1), CL_INVALID_CONTEXT);
  EXPECT_EQ(status_of(EXPORTED(clCreateFromGLRenderbuffer), context, 0, 1), CL_INVALID_CONTEXT);
  for (const auto function : {EXPORTED(clCreateFromGLTexture), EXPORTED(clCreateFromGLTexture2D),
                              EXPORTED(clCreateFromGLTexture3D)})
    EXPECT_EQ(status_of(function, context, 0, texture_2d, 0, 1), CL_INVALID_CONTEXT);
}

TEST_F(DropIn, ABufferHasNoOpenGlObject) {
  cl_GLuint name = 0;
  EXPECT_EQ(EXPORTED(clGetGLObjectInfo)(buffer, nullptr, &name), CL_INVALID_GL_OBJECT);
  EXPECT_EQ(EXPORTED(clGetGLObjectInfo)(nullptr, nullptr, &name), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(EXPORTED(clGetGLTextureInfo)(buffer, CL_GL_MIPMAP_LEVEL, sizeof name, &name, nullptr),
            CL_INVALID_GL_OBJECT);
  for (const auto function : {EXPORTED(clEnqueueAcquireGLObjects), EXPORTED(clEnqueueReleaseGLObjects)}) {
    EXPECT_EQ(function(queue, 1, &buffer, 0, nullptr, nullptr), CL_INVALID_CONTEXT);
    EXPECT_EQ(function(nullptr, 1, &buffer, 0, nullptr, nullptr), CL_INVALID_COMMAND_QUEUE);
  }
}

}  // namespace
}  // namespace weft::test

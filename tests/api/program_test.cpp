// Tests the life cycle of program objects. The compilation of sources is tested in tests/frontend.
#include <atomic>

#include "fixture.h"

namespace weft::test {
namespace {

using Binary = std::vector<unsigned char>;

constexpr const char* seven = "kernel void k(global int* out) { *out = 7; }";

class Programs : public Api {
 protected:
  template <class T>
  T build_info(cl_program program, cl_program_build_info name) const {
    return info<T>(clGetProgramBuildInfo, program, device(), name);
  }
  cl_program_binary_type type_of(cl_program program) const {
    return build_info<cl_program_binary_type>(program, CL_PROGRAM_BINARY_TYPE);
  }

  int result_of(cl_program program) const {
    const Memory out = buffer<int>(1);
    run(kernel(program, "k"), {{1}}, out);
    return read<int>(out)[0];
  }

  static cl_int build_with(cl_program program, const char* options) {
    return clBuildProgram(program, 0, nullptr, options, nullptr, nullptr);
  }
  Program compile(const std::string& source) const {
    Program object = program_of(source);
    explain(clCompileProgram(object, 0, nullptr, nullptr, 0, nullptr, nullptr, nullptr, nullptr),
            "compiling");
    return object;
  }
  Program link(const std::vector<cl_program>& inputs, const char* options = nullptr) const {
    return Program(create(clLinkProgram, context(), 0, nullptr, options, inputs.size(), inputs.data(),
                          nullptr, nullptr));
  }

  /// Calls clCreateProgramWithBinary and returns its error code. Expects `binary_status` to be the same.
  cl_int load(const Binary& binary, Program& program) const {
    const unsigned char* bytes = binary.data();
    const size_t size = binary.size();
    cl_device_id own = device();
    cl_int status = 1, binary_status = 1;
    program = Program(clCreateProgramWithBinary(context(), 1, &own, &size, &bytes, &binary_status, &status));
    EXPECT_EQ(binary_status, status);
    return status;
  }
  Program reloaded(cl_program original) const {
    Program program;
    explain(load(binary_of(original), program), "loading a binary");
    return program;
  }
};
WEFT_ON_EVERY_DEVICE(Programs);

TEST_P(Programs, ConcatenateCountedAndNulTerminatedStrings) {
  std::array strings = {"kernel void k(global int* out) IGNORED", "{ *out = ", "7; }"};
  const std::array<size_t, 3> lengths = {31, 0, 4};
  const Program program(create(clCreateProgramWithSource, context(), 3, strings.data(), lengths.data()));
  EXPECT_EQ(info_text(clGetProgramInfo, program, CL_PROGRAM_SOURCE), seven);
  strings[1] = nullptr;
  EXPECT_REFUSED(status_of(clCreateProgramWithSource, context(), 3, strings.data(), nullptr),
                 CL_INVALID_VALUE);
  EXPECT_REFUSED(status_of(clCreateProgramWithSource, context(), 0, strings.data(), nullptr),
                 CL_INVALID_VALUE);
}

TEST_P(Programs, HaveNoLogBinaryOrKernelsBeforeABuild) {
  const Program program = program_of(seven);
  EXPECT_EQ(build_info<cl_build_status>(program, CL_PROGRAM_BUILD_STATUS), CL_BUILD_NONE);
  EXPECT_EQ(type_of(program), CL_PROGRAM_BINARY_TYPE_NONE);
  EXPECT_EQ(build_log(program), "");
  EXPECT_EQ(info<size_t>(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES), 0U);
  EXPECT_REFUSED(clGetProgramInfo(program, CL_PROGRAM_NUM_KERNELS, 0, nullptr, nullptr),
                 CL_INVALID_PROGRAM_EXECUTABLE);
  EXPECT_REFUSED(status_of(clCreateKernel, program, "k"), CL_INVALID_PROGRAM_EXECUTABLE);
}

TEST_P(Programs, ReportASuccessfulBuildWithAnEmptyLog) {
  const Program program = build("kernel void a() {} void helper() {} kernel void b() {}", "-D X=1  -w");
  EXPECT_EQ(build_info<cl_build_status>(program, CL_PROGRAM_BUILD_STATUS), CL_BUILD_SUCCESS);
  EXPECT_EQ(type_of(program), CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
  EXPECT_EQ(build_log(program), "");
  EXPECT_EQ(info_text(clGetProgramBuildInfo, program, device(), CL_PROGRAM_BUILD_OPTIONS), "-D X=1  -w");
  EXPECT_EQ(info<size_t>(clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS), 2U);
  EXPECT_THAT(info_text(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES), testing::AnyOf("a;b", "b;a"));
  EXPECT_THAT(info_list<cl_device_id>(clGetProgramInfo, program, CL_PROGRAM_DEVICES), ElementsAre(device()));
}

TEST_P(Programs, CanBeRebuiltOnceTheirKernelsAreReleased) {
  const Program program = program_of("kernel void k(global int* out) { *out = VALUE; }");
  EXPECT_REFUSED(build_with(program, nullptr), CL_BUILD_PROGRAM_FAILURE);
  EXPECT_EQ(build_info<cl_build_status>(program, CL_PROGRAM_BUILD_STATUS), CL_BUILD_ERROR);
  EXPECT_THAT(build_log(program), HasSubstr("VALUE"));
  check(build_with(program, "-DVALUE=1"));
  {
    const Kernel attached = kernel(program, "k");
    EXPECT_REFUSED(build_with(program, "-DVALUE=2"), CL_INVALID_OPERATION);
    EXPECT_EQ(result_of(program), 1);
  }
  check(build_with(program, "-DVALUE=3"));
  EXPECT_EQ(result_of(program), 3);
  EXPECT_EQ(result_of(build_binary(binary_of(program))), 3);
}

TEST_P(Programs, RunTheBuildCallbackOnSuccessAndOnFailure) {
  const auto count = [](cl_program, void* calls) CL_CALLBACK { ++*static_cast<std::atomic<int>*>(calls); };
  for (const char* source : {seven, "nonsense"}) {
    std::atomic<int> calls = 0;
    const Program program = program_of(source);
    clBuildProgram(program, 0, nullptr, nullptr, count, &calls);
    EXPECT_TRUE(eventually([&] { return calls == 1; }));
    EXPECT_EQ(build_info<cl_build_status>(program, CL_PROGRAM_BUILD_STATUS),
              source == seven ? CL_BUILD_SUCCESS : CL_BUILD_ERROR);
    EXPECT_REFUSED(clBuildProgram(program, 0, nullptr, nullptr, nullptr, &calls), CL_INVALID_VALUE);
  }
}

TEST_P(Programs, BinariesOfEveryTypeCanBeReloaded) {
  const Program object = reloaded(compile("int f(void); kernel void k(global int* out) { *out = f(); }"));
  const Program library = reloaded(link({compile("int f(void) { return 8; }")}, "-create-library"));
  const Program executable = reloaded(link({object, library}));
  EXPECT_EQ(type_of(object), CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
  EXPECT_EQ(type_of(library), CL_PROGRAM_BINARY_TYPE_LIBRARY);
  EXPECT_EQ(type_of(executable), CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
  check(build_with(executable, nullptr));
  EXPECT_EQ(result_of(executable), 8);
  EXPECT_EQ(info_text(clGetProgramInfo, executable, CL_PROGRAM_SOURCE), "");
}

TEST_P(Programs, ABinaryKeepsItsReportedSizeAfterALaunch) {
  const Program program = build(seven);
  const auto size = info<size_t>(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
  EXPECT_EQ(result_of(program), 7);
  const Binary binary = binary_of(program);
  EXPECT_EQ(binary.size(), size);
  EXPECT_EQ(result_of(build_binary(binary)), 7);
}

TEST_P(Programs, ADamagedBinaryIsInvalid) {
  const Program built = build(seven);
  EXPECT_EQ(result_of(built), 7);
  const Binary binary = binary_of(built);
  Program program;
  for (size_t at = 1; at < binary.size(); at += 1 + at / 4) {
    Binary changed = binary;
    changed[at] ^= 0x10;
    EXPECT_REFUSED(load(changed, program), CL_INVALID_BINARY);
    EXPECT_REFUSED(load({binary.begin(), binary.begin() + at}, program), CL_INVALID_BINARY);
  }
  EXPECT_REFUSED(load({}, program), CL_INVALID_VALUE);
}

TEST_P(Programs, OnlySourcesCompileAndOnlyObjectsLink) {
  const Program from_binary = reloaded(build(seven));
  EXPECT_REFUSED(clCompileProgram(from_binary, 0, nullptr, nullptr, 0, nullptr, nullptr, nullptr, nullptr),
                 CL_INVALID_OPERATION);
  const Program source = program_of(seven);
  EXPECT_REFUSED(
      status_of(clLinkProgram, context(), 0, nullptr, nullptr, 1, source.address(), nullptr, nullptr),
      CL_INVALID_OPERATION);
  EXPECT_REFUSED(status_of(clLinkProgram, context(), 0, nullptr, nullptr, 0, nullptr, nullptr, nullptr),
                 CL_INVALID_VALUE);
  EXPECT_REFUSED(clCompileProgram(source, 0, nullptr, nullptr, 1, nullptr, nullptr, nullptr, nullptr),
                 CL_INVALID_VALUE);
  EXPECT_REFUSED(clBuildProgram(source, 1, nullptr, nullptr, nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_REFUSED(status_of(clCreateKernel, compile(seven), "k"), CL_INVALID_PROGRAM_EXECUTABLE);
}

TEST_P(Programs, StillBuildAfterTheCompilerIsUnloaded) {
  check(clUnloadPlatformCompiler(weft_platform()));
  // A source that uses __TIME__ is never cached, so this build needs the compiler.
  EXPECT_EQ(result_of(build("kernel void k(global int* out) { *out = sizeof __TIME__; }")), 9);
}

}  // namespace
}  // namespace weft::test

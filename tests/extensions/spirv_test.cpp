#include <climits>

#include "fixture.h"
#include "harness/programs.h"

namespace weft::test {
namespace {

class Spirv : public Api {
 protected:
  static std::string module(const std::string& name) {
    return read_text(build_folder / "tests/extensions/modules" / (name + ".spv"));
  }
  Program program_from(const std::string& bytes) const {
    return Program(create(clCreateProgramWithIL, context(), bytes.data(), bytes.size()));
  }
  Program built(Program program) const {
    explain(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), "clBuildProgram");
    return program;
  }
  std::vector<int> scaled_by(cl_program program) const {
    const Memory data = buffer_of({1, 2, -3});
    run(kernel(program, "scale"), {{3}}, data);
    return read<int>(data);
  }
  std::string rejection_reason(const std::string& bytes) const {
    EXPECT_EQ(status_of(clCreateProgramWithIL, context(), bytes.data(), bytes.size()), CL_INVALID_VALUE);
    return take_reason();
  }
};
WEFT_ON_EVERY_DEVICE(Spirv);

TEST_P(Spirv, AModuleRunsAndItsIlCanBeQueried) {
  const std::string bytes = module("scale");
  const Program program = built(program_from(bytes));
  EXPECT_THAT(scaled_by(program), ElementsAre(4, 8, -12));
  EXPECT_THAT(info_list<char>(clGetProgramInfo, program, CL_PROGRAM_IL), testing::ElementsAreArray(bytes));
  EXPECT_EQ(info_text(clGetKernelArgInfo, kernel(program, "scale"), 0, CL_KERNEL_ARG_NAME), "x");
  EXPECT_THAT(scaled_by(build_binary(binary_of(program))), ElementsAre(4, 8, -12));
}

TEST_P(Spirv, AByteSwappedModuleLoads) {
  std::string bytes = module("scale");
  for (auto word = bytes.begin(); word != bytes.end(); word += 4) std::reverse(word, word + 4);
  EXPECT_THAT(scaled_by(built(program_from(bytes))), ElementsAre(4, 8, -12));
}

TEST_P(Spirv, HarmlessViolationsFromLlvmSpirvAreAccepted) {
  EXPECT_THAT(scaled_by(built(program_from(module("disordered")))), ElementsAre(10, 20, -6));
}

TEST_P(Spirv, EveryVersionFrom14To16Loads) {
  for (const char minor : {4, 5, 6}) {
    std::string bytes = module("scale");
    bytes[5] = minor;
    EXPECT_THAT(scaled_by(built(program_from(bytes))), ElementsAre(4, 8, -12));
  }
}

TEST_P(Spirv, HintsAreIgnoredAndAFailedAssertionEndsItsWorkItem) {
  const Kernel twice = kernel(built(program_from(module("sycl"))), "twice");
  const Memory data = buffer_of({1, 21});
  run(twice, {{1}}, data);
  EXPECT_THAT(read<int>(data), ElementsAre(1, 42));

  write(data, std::vector{INT_MIN});  // The access after the assertion would crash.
  testing::internal::CaptureStdout();
  const cl_int status = try_run(twice, {{1}});
  EXPECT_EQ(testing::internal::GetCapturedStdout(),
            "x:2: x: global id: [7,7,7], local id: [7,7,7] Assertion `x` failed.\n");
  EXPECT_EQ(status, CL_OUT_OF_RESOURCES);
}

TEST_P(Spirv, AnUnknownExtensionIsNamed) {
  std::string bytes = module("sycl");
  bytes.replace(bytes.find("optnone"), 7, "unheard");
  EXPECT_THAT(rejection_reason(bytes), HasSubstr("SPV_INTEL_unheard"));
}

TEST_P(Spirv, ADecorationOfAnUndefinedIdIsRefused) {
  EXPECT_THAT(rejection_reason(module("stray_decoration")), HasSubstr("have not been defined"));
}

TEST_P(Spirv, EachBuildUsesTheCurrentSpecializationConstants) {
  const Program program = program_from(module("scale"));
  const cl_int factor = 9;
  const cl_uchar yes = 1;
  check(clSetProgramSpecializationConstant(program, 7, sizeof factor, &factor));
  EXPECT_THAT(scaled_by(built(program)), ElementsAre(10, 20, -30));
  check(clSetProgramSpecializationConstant(program, 8, sizeof yes, &yes));
  EXPECT_THAT(scaled_by(built(program)), ElementsAre(-10, -20, 30));

  EXPECT_REFUSED(clSetProgramSpecializationConstant(program, 9, sizeof factor, &factor), CL_INVALID_SPEC_ID);
  EXPECT_REFUSED(clSetProgramSpecializationConstant(program, 7, sizeof yes, &yes), CL_INVALID_VALUE);
  EXPECT_REFUSED(clSetProgramSpecializationConstant(program_of("kernel void k() {}"), 7, 4, &factor),
                 CL_INVALID_PROGRAM);
}

TEST_P(Spirv, InstructionsWithNoOpenClCEquivalentAreCorrect) {
  std::vector<int> given;
  std::vector<int> expected;
  for (const int a : {7, -7, 0, INT_MAX, INT_MIN, 0x01ff7f80}) {
    for (const int b : {3, -3, 7, INT_MIN, 0x02030405}) {
      int dot = 0;
      for (int shift = 0; shift < 32; shift += 8)
        dot += static_cast<int8_t>(a >> shift) * static_cast<int8_t>(b >> shift);
      const int64_t wide = a;
      const uint64_t sum = uint64_t{static_cast<uint32_t>(a)} + static_cast<uint32_t>(b);
      given.insert(given.end(), {a, b, 0, 0});
      expected.insert(expected.end(), {static_cast<int>((wide % b + b) % b), static_cast<int>(wide * b >> 32),
                                       static_cast<int>(sum >> 32), dot});
    }
  }
  const Memory data = buffer_of(given);
  run(kernel(built(program_from(module("rare"))), "rare"), {{given.size() / 4}}, data);
  EXPECT_EQ(read<int>(data), expected);
}

TEST_P(Spirv, AModuleLinksWithSource) {
  const std::array parts{
      program_from(module("library")),
      program_of(
          "int triple(int); kernel void scale(global int* x) { x += get_global_id(0); *x = triple(*x); }")};
  for (const Program& part : parts)
    check(clCompileProgram(part, 0, nullptr, "", 0, nullptr, nullptr, nullptr, nullptr));
  const std::array handles{parts[0].get(), parts[1].get()};
  const Program linked(create(clLinkProgram, context(), 0, nullptr, "", 2, handles.data(), nullptr, nullptr));
  EXPECT_THAT(scaled_by(linked), ElementsAre(3, 6, -9));
}

TEST_P(Spirv, ARequiredNumberOfSubGroupsIsReportedAndEnforced) {
  if (!has("__opencl_c_device_enqueue"))
    GTEST_SKIP() << "the module's capability SubgroupDispatch implies DeviceEnqueue";
  const Kernel counted = kernel(built(program_from(module("sized"))), "counted");
  size_t count = 0;
  check(clGetKernelSubGroupInfo(counted, device(), CL_KERNEL_COMPILE_NUM_SUB_GROUPS, 0, nullptr, sizeof count,
                                &count, nullptr));
  EXPECT_EQ(count, 2U);
  EXPECT_EQ(try_run(counted, {{256}}), CL_SUCCESS);
  EXPECT_REFUSED(try_run(counted, {{256}, {256}}), CL_INVALID_WORK_GROUP_SIZE);
}

TEST_P(Spirv, ARequiredLocalSizeOfZeroIsRefused) {
  if (!has("__opencl_c_device_enqueue"))
    GTEST_SKIP() << "the module's capability SubgroupDispatch implies DeviceEnqueue";
  const Program program = program_from(module("sized"));
  const cl_int zero = 0;
  check(clSetProgramSpecializationConstant(program, 1, sizeof zero, &zero));
  EXPECT_EQ(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), CL_BUILD_PROGRAM_FAILURE);
  EXPECT_THAT(build_log(program), HasSubstr("local size of zero"));
}

TEST_P(Spirv, ARefusalNamesItsCause) {
  EXPECT_THAT(rejection_reason("kernel void k() {}  "), HasSubstr("magic number"));
  EXPECT_THAT(rejection_reason(module("vulkan")), HasSubstr("Vulkan"));
  EXPECT_THAT(rejection_reason(module("mipmaps")), HasSubstr("OpCapability ImageMipmap"));
  EXPECT_THAT(rejection_reason(module("invalid")), testing::AllOf(HasSubstr("invalid"), HasSubstr("IAdd")));
  std::string newer = module("scale");
  newer[5] = 7;
  EXPECT_THAT(rejection_reason(newer), HasSubstr("version 1.7"));
}

TEST_P(Spirv, EveryTruncationIsRefused) {
  const std::string whole = module("scale");
  EXPECT_THAT(rejection_reason(whole.substr(0, whole.size() - 1)), HasSubstr("truncated"));
  for (size_t size = 4; size < whole.size(); size += 4)
    EXPECT_THAT(rejection_reason(whole.substr(0, size)), HasSubstr("the SPIR-V module")) << size;
}

}  // namespace
}  // namespace weft::test

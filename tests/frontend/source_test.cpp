#include <set>
#include <sstream>

#include "fixture.h"

namespace weft::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Source : public Frontend {};
WEFT_ON_EVERY_DEVICE(Source);

TEST_P(Source, ByteOrderMarksCrLfAndNulsBuildWithAnEmptyLog) {
  const std::string body = "kernel void k(global int* out) { *out = 5; }";
  for (const std::string& source : {
           body,
           "\xEF\xBB\xBF" + body,
           "// first string\n\xEF\xBB\xBF" + body,
           "#define A \\\r\n 1\r\n" + body + "\r\n",
           "// caf\xC3\xA9\n/* caf\xE9 */\n" + body,
           body + '\0',
           "typedef int T;" + ('\0' + body),
       }) {
    SCOPED_TRACE(source);
    const Program program = build(source);
    EXPECT_EQ(build_log(program), "");
    EXPECT_EQ(result_of(program), 5);
  }
}

TEST_P(Source, AnErrorIsLoggedWithItsLineAndColumn) {
  EXPECT_THAT(failure_log("\n\nkernel void k() { nonsense = 1; }"),
              AllOf(HasSubstr("<source>:3:19: error"), HasSubstr("'nonsense'")));
}

TEST_P(Source, ACrashOfTheCompilerFailsOnlyThatBuild) {
  EXPECT_THAT(failure_log("#pragma clang __debug crash\n"), HasSubstr("crashed"));
  EXPECT_EQ(value_of("2"), 2);
}

TEST_P(Source, DeepNestingDoesNotOverflowTheStack) {
  std::string sum = "*out";
  for (int i = 0; i < 20000; ++i) sum += "+1";
  EXPECT_EQ(value_of(sum), 20000);
}

TEST_P(Source, EachExtensionAndFeatureOfTheLanguageHasItsMacro) {
  const std::set<std::string> api_only_extensions = {"cl_ext_buffer_device_address",
                                                     "cl_ext_image_from_buffer",
                                                     "cl_ext_image_requirements_info",
                                                     "cl_ext_immutable_memory_objects",
                                                     "cl_intel_unified_shared_memory",
                                                     "cl_khr_command_buffer",
                                                     "cl_khr_command_buffer_multi_device",
                                                     "cl_khr_command_buffer_mutable_dispatch",
                                                     "cl_khr_device_uuid",
                                                     "cl_khr_external_memory",
                                                     "cl_khr_external_memory_opaque_fd",
                                                     "cl_khr_external_semaphore",
                                                     "cl_khr_external_semaphore_opaque_fd",
                                                     "cl_khr_external_semaphore_sync_fd",
                                                     "cl_khr_icd",
                                                     "cl_khr_il_program",
                                                     "cl_khr_priority_hints",
                                                     "cl_khr_semaphore",
                                                     "cl_khr_spirv_queries",
                                                     "cl_khr_suggested_local_work_size",
                                                     "cl_khr_throttle_hints",
                                                     "cl_khr_pci_bus_info"};
  std::string source;
  const auto require = [&](const std::string& name) {
    source += "#if " + name + " != 1\n#error " + name + "\n#endif\n";
  };
  std::istringstream extensions(info_text(clGetDeviceInfo, device(), CL_DEVICE_EXTENSIONS));
  for (std::string name; extensions >> name;)
    if (!api_only_extensions.contains(name)) require(name);
  require("__IMAGE_SUPPORT__");
  require("__ENDIAN_LITTLE__");
  require("__SPIR__");
  EXPECT_EQ(try_build(source).log, "");
  for (const auto& feature :
       info_list<cl_name_version>(clGetDeviceInfo, device(), CL_DEVICE_OPENCL_C_FEATURES)) {
    require(feature.name);
  }
  EXPECT_EQ(try_build(source, "-cl-std=CL3.0").log, "");
}

TEST_P(Source, UnsupportedFeaturesHaveNoMacro) {
  EXPECT_EQ(try_build(R"(
    #if defined cl_khr_gl_msaa_sharing || defined cl_intel_device_side_avc_motion_estimation
    #error an extension too many
    #endif
    #if defined __opencl_c_ext_fp16_global_atomic_add || defined __opencl_c_ext_image_raw10_raw12
    #error a feature too many
    #endif
    #if defined cl_khr_kernel_clock && __SIZEOF_POINTER__ == 4
    #error a clock on a 32-bit device
    #endif)",
                      "-cl-std=CL3.0")
                .log,
            "");
}

TEST_P(Source, EnablingAMissingExtensionIsAWarning) {
  const std::string missing = "#pragma OPENCL EXTENSION cl_khr_teapots : enable\n";
  EXPECT_THAT(build_log(build(missing)), testing::HasSubstr("warning: the device has no extension"));
  EXPECT_THAT(failure_log(missing, "-Werror"), testing::HasSubstr("cl_khr_teapots"));
  EXPECT_EQ(build_log(build(missing, "-w")), "");
  EXPECT_EQ(build_log(build("#pragma OPENCL EXTENSION cl_khr_subgroup_ballot : enable\n"
                            "#pragma OPENCL EXTENSION all : disable\n")),
            "");
}

TEST_P(Source, InlineFunctionsNeedNoOtherDefinition) {
  const std::string source = R"(
    inline int twice(int x) { return 2 * x; }
    inline __attribute__((noinline)) int thrice(int x) { return 3 * x; }
  )" + kernel_storing("twice(5) + thrice(100)");
  EXPECT_EQ(result_of(build(source)), 310);
  EXPECT_EQ(result_of(build(source, "-cl-opt-disable")), 310);
}

TEST_P(Source, TypesMayBePunned) {
  EXPECT_EQ(result_of(build(R"(
    int overwrite(global int* a, global float* b) { *a = 1; *b = 2.0f; return *a; }
    kernel void k(global int* out) { *out = overwrite(out, (global float*)out); })")),
            0x40000000);
}

TEST_P(Source, FunctionsMayHaveTheNamesOfTheCLibrary) {
  EXPECT_EQ(result_of(build(R"(
    typedef struct { int x[COUNT]; } Large;
    int memcpy(int x) { return x + 1; }
    float sqrtf(float x) { return x + 10; }
    kernel void k(global int* out) {
      Large a, b;
      for (int i = 0; i < COUNT; ++i) a.x[i] = i + *out;
      b = a;
      *out = memcpy(b.x[*out + 100]) + sqrtf(4);
    })",
                            is_vulkan() ? "-DCOUNT=1000" : "-DCOUNT=2000")),
            115);
}

}  // namespace
}  // namespace weft::test

// Tests the features and limits that devices advertise, and that their names suit well-known OpenCL
// applications.
#include <bit>

#include "fixture.h"
#include "harness/patterns.h"

namespace weft::test {
namespace {

class Devices : public Api {
 protected:
  std::string text(cl_device_info name) const { return info_text(clGetDeviceInfo, device(), name); }

  std::vector<std::string> names(cl_device_info list) const {
    std::vector<std::string> found;
    for (const auto& item : info_list<cl_name_version>(clGetDeviceInfo, device(), list))
      found.emplace_back(item.name);
    return found;
  }

  /// Returns the bits of `wanted` that are missing from the result of the bit-field query `name`.
  cl_bitfield missing_bits(cl_device_info name, cl_bitfield wanted) const {
    return wanted & ~device_info<cl_bitfield>(name);
  }
};
WEFT_ON_EVERY_DEVICE(Devices);

/// Other tests skip the features that a device does not advertise, so they would not notice if one were lost.
/// These two suites list the features that Weft's own devices must advertise.
class Cpus : public Devices {};
WEFT_ON_EVERY(CPU, Cpus);
class NvidiaGpus : public Devices {
  void SetUp() override { WEFT_NEEDS(is_nvidia()); }
};
WEFT_ON_EVERY(GPU, NvidiaGpus);

const auto types_and_images = words_of(R"(
  cl_khr_fp16 cl_khr_fp64 __opencl_c_fp64 __opencl_c_images __opencl_c_3d_image_writes __opencl_c_read_write_images
  cl_khr_3d_image_writes cl_khr_depth_images cl_khr_image2d_from_buffer cl_intel_unified_shared_memory
  cl_khr_int64_base_atomics cl_khr_int64_extended_atomics cl_khr_subgroups)");
const auto only_on_cpus = words_of("cl_intel_subgroups __opencl_c_pipes __opencl_c_device_enqueue");
constexpr cl_bitfield buffer_svm = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER;

TEST_P(Cpus, HaveEveryOptionalFeature) {
  for (const std::string& name : types_and_images) EXPECT_TRUE(has(name)) << name;
  for (const std::string& name : only_on_cpus) EXPECT_TRUE(has(name)) << name;
  EXPECT_EQ(device_info<cl_bitfield>(CL_DEVICE_SVM_CAPABILITIES),
            buffer_svm | CL_DEVICE_SVM_ATOMICS | CL_DEVICE_SVM_FINE_GRAIN_SYSTEM);
  EXPECT_TRUE(has_native_kernels());
  EXPECT_TRUE(has_host_memory());
  EXPECT_THAT(info_list<size_t>(clGetDeviceInfo, device(), CL_DEVICE_SUB_GROUP_SIZES_INTEL),
              ElementsAre(1, 2, 4, 8, 16, 32));
  EXPECT_EQ(missing_bits(CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_DENORM) != 0,
            text(CL_DEVICE_NAME).starts_with("ARMv7"));
}

TEST_P(NvidiaGpus, HaveEveryTypeAndImagesAndSvmBuffers) {
  for (const std::string& name : types_and_images) EXPECT_TRUE(has(name)) << name;
  for (const std::string& name : only_on_cpus) EXPECT_FALSE(has(name)) << name;
  EXPECT_EQ(device_info<cl_bitfield>(CL_DEVICE_SVM_CAPABILITIES), buffer_svm);
  EXPECT_FALSE(has_native_kernels());
  EXPECT_FALSE(has_host_memory());
  EXPECT_EQ(usual_sub_group_size(), 32U);
  EXPECT_EQ(missing_bits(CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_DENORM), 0U);
}

TEST_P(Devices, AdvertiseTheirExtensions) {
  const auto wanted = words_of(R"(
    cl_khr_byte_addressable_store
    cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics
    cl_khr_local_int32_extended_atomics cl_khr_subgroup_extended_types cl_khr_subgroup_non_uniform_vote cl_khr_subgroup_ballot
    cl_khr_subgroup_non_uniform_arithmetic cl_khr_subgroup_shuffle cl_khr_subgroup_shuffle_relative
    cl_khr_subgroup_rotate cl_khr_subgroup_clustered_reduce)");
  const auto listed = words_of(text(CL_DEVICE_EXTENSIONS));
  EXPECT_THAT(listed, IsSupersetOf(wanted));
  EXPECT_THAT(listed,
              IsSupersetOf(words_of(info_text(clGetPlatformInfo, weft_platform(), CL_PLATFORM_EXTENSIONS))));
  EXPECT_THAT(names(CL_DEVICE_EXTENSIONS_WITH_VERSION), testing::UnorderedElementsAreArray(listed));
}

TEST_P(Devices, AdvertiseTheOptionalFeaturesOfTheLanguage) {
  EXPECT_THAT(names(CL_DEVICE_OPENCL_C_FEATURES), IsSupersetOf(words_of(R"(
    __opencl_c_int64 __opencl_c_generic_address_space __opencl_c_program_scope_global_variables __opencl_c_subgroups
    __opencl_c_work_group_collective_functions __opencl_c_atomic_order_acq_rel __opencl_c_atomic_order_seq_cst
    __opencl_c_atomic_scope_device __opencl_c_atomic_scope_all_devices)")));
}

TEST_P(Devices, AdvertiseTheOptionalFeaturesOfTheApi) {
  for (const cl_device_info name :
       {CL_DEVICE_AVAILABLE, CL_DEVICE_COMPILER_AVAILABLE, CL_DEVICE_LINKER_AVAILABLE,
        CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT,
        CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT})
    EXPECT_TRUE(device_info<cl_bool>(name)) << std::hex << name;
  EXPECT_EQ(device_info<cl_bool>(CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS) == CL_TRUE,
            has("cl_khr_subgroups"));

  constexpr cl_bitfield atomics = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
                                  CL_DEVICE_ATOMIC_ORDER_SEQ_CST | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP |
                                  CL_DEVICE_ATOMIC_SCOPE_DEVICE | CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES;
  EXPECT_EQ(missing_bits(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, atomics), 0U);
  EXPECT_EQ(missing_bits(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, atomics | CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM),
            0U);
  EXPECT_EQ(missing_bits(CL_DEVICE_EXECUTION_CAPABILITIES, CL_EXEC_KERNEL), 0U);
  EXPECT_EQ(missing_bits(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES,
                         CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE),
            0U);
  EXPECT_GT(device_info<cl_uint>(CL_DEVICE_MAX_NUM_SUB_GROUPS), 0U);
  EXPECT_EQ(device_info<cl_bool>(CL_DEVICE_IMAGE_SUPPORT) == CL_TRUE, has("__opencl_c_images"));
  EXPECT_EQ(device_info<cl_uint>(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS) >= 64, has("__opencl_c_images"));
  EXPECT_GE(device_info<size_t>(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE), 64U << 10);
  EXPECT_GT(info<cl_ulong>(clGetPlatformInfo, weft_platform(), CL_PLATFORM_HOST_TIMER_RESOLUTION), 0U);
}

TEST_P(Devices, AdvertiseIeeeFloatingPoint) {
  constexpr cl_bitfield ieee = CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST;
  EXPECT_EQ(missing_bits(CL_DEVICE_SINGLE_FP_CONFIG, ieee | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT), 0U);
  EXPECT_EQ(missing_bits(CL_DEVICE_HALF_FP_CONFIG, ieee | CL_FP_DENORM) == 0, has("cl_khr_fp16"));
  EXPECT_EQ(missing_bits(CL_DEVICE_DOUBLE_FP_CONFIG, ieee | CL_FP_DENORM) == 0, has("cl_khr_fp64"));
}

TEST_P(Devices, HaveNoBuiltInKernels) {
  EXPECT_EQ(text(CL_DEVICE_BUILT_IN_KERNELS), "");
  cl_device_id own = device();
  EXPECT_REFUSED(status_of(clCreateProgramWithBuiltInKernels, context(), 1, &own, "k"), CL_INVALID_VALUE);
}

TEST_P(Devices, CompileEveryVersionOfTheLanguageThatTheyList) {
  std::vector<int> versions;
  for (const auto& item :
       info_list<cl_name_version>(clGetDeviceInfo, device(), CL_DEVICE_OPENCL_C_ALL_VERSIONS)) {
    const std::string option = "-cl-std=CL" + std::to_string(CL_VERSION_MAJOR(item.version)) + "." +
                               std::to_string(CL_VERSION_MINOR(item.version));
    const Memory out = buffer<int>(1);
    run(kernel_of("kernel void k(global int* out) { *out = __OPENCL_C_VERSION__; }", option), {{1}}, out);
    versions.push_back(read<int>(out)[0]);
  }
  if (has("__opencl_c_pipes") && has("__opencl_c_device_enqueue"))
    EXPECT_THAT(versions, UnorderedElementsAre(100, 110, 120, 200, 300, 310));
  else
    EXPECT_THAT(versions, UnorderedElementsAre(100, 110, 120, 300, 310));
}

TEST_P(Devices, HaveNamesThatKnownApplicationsAccept) {
  for (const cl_device_info name :
       {CL_DEVICE_NAME, CL_DEVICE_VENDOR, CL_DEVICE_VERSION, CL_DRIVER_VERSION, CL_DEVICE_OPENCL_C_VERSION}) {
    // tinygrad reads these strings into a 256-byte buffer, and OpenCV uses colons as separators between
    // names.
    EXPECT_THAT(text(name), MatchesPattern("[^: ][^:]{0,253}[^: ]"));
  }
  EXPECT_THAT(text(CL_DEVICE_VERSION), testing::StartsWith("OpenCL 3.1 "));
  EXPECT_THAT(text(CL_DEVICE_OPENCL_C_VERSION), testing::StartsWith("OpenCL C 1.2 "));
  EXPECT_EQ(text(CL_DEVICE_PROFILE), "FULL_PROFILE");
  // Applications key their binary caches on CL_DRIVER_VERSION, so it must identify the build as well as the
  // release.
  EXPECT_THAT(text(CL_DRIVER_VERSION), MatchesPattern("[0-9.]+\\+[0-9a-f]{16}"));
  // hashcat chooses driver workarounds by the vendor's name, so that must not be another vendor's.
  EXPECT_THAT(text(CL_DEVICE_VENDOR), HasSubstr(is_nvidia() ? "NVIDIA" : "Weft"));

  // darktable rejects a device whose version string contains any of these words.
  std::string version = text(CL_DEVICE_VERSION);
  for (char& character : version) character = static_cast<char>(std::tolower(character));
  EXPECT_THAT(version, Not(ContainsPattern("pocl|beignet|mesa|neo")));
}

TEST_P(Devices, ReportPlausibleLimits) {
  EXPECT_THAT(device_info<cl_device_type>(CL_DEVICE_TYPE),
              testing::AnyOf(CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ACCELERATOR));
  EXPECT_EQ(device_info<cl_platform_id>(CL_DEVICE_PLATFORM), weft_platform());
  EXPECT_TRUE(std::has_single_bit(device_info<size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE)));
  EXPECT_THAT(device_info<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE),
              testing::AllOf(testing::Ge(32U << 10), testing::Le(1U << 20)));
  EXPECT_GE(alignment(), sizeof(cl_long16));
  const auto memory = static_cast<double>(device_info<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE));
  EXPECT_GE(device_info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE), std::min(memory / 4, 1e9));
  if (is_vulkan()) return;  // It tells no clock rate, and has its own limit for an allocation.
  const auto megahertz = device_info<cl_uint>(CL_DEVICE_MAX_CLOCK_FREQUENCY);
#if defined(__x86_64__) || defined(__i386__)
  EXPECT_GE(megahertz, 100U);
#else
  EXPECT_TRUE(megahertz == 0 || megahertz >= 100);  // Linux knows it only with a cpufreq driver.
#endif
  EXPECT_NEAR(static_cast<double>(device_info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE)) / memory, 0.75, 0.01);
}

TEST_P(Devices, HaveClocksThatAgreeWithTheHosts) {
  cl_ulong before = 0, device_time = 0, host_time = 0, after = 0;
  check(clGetHostTimer(device(), &before));
  check(clGetDeviceAndHostTimer(device(), &device_time, &host_time));
  std::this_thread::sleep_for(std::chrono::milliseconds(2));
  check(clGetHostTimer(device(), &after));
  EXPECT_LE(before, host_time);
  EXPECT_GE(after, host_time + 2'000'000);
  EXPECT_EQ(clGetHostTimer(device(), nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clGetDeviceAndHostTimer(device(), nullptr, &host_time), CL_INVALID_VALUE);
}

TEST_P(Devices, ReleasingARootDeviceHasNoEffect) {
  for (int i = 0; i < 10; ++i) check(clReleaseDevice(device()));
  EXPECT_EQ(device_info<cl_uint>(CL_DEVICE_REFERENCE_COUNT), 1U);
}

}  // namespace
}  // namespace weft::test

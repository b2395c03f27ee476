#include "fixture.h"
#include "harness/patterns.h"

namespace weft::test {
namespace {

std::string platform_text(cl_platform_info name) {
  return info_text(clGetPlatformInfo, weft_platform(), name);
}

TEST(Platform, ReportsItsVersionProfileAndVendor) {
  EXPECT_THAT(platform_text(CL_PLATFORM_VERSION),
              MatchesPattern("OpenCL 3\\.1 Weft [0-9]+\\.[0-9]+\\.[0-9]+"));
  EXPECT_EQ(info<cl_version>(clGetPlatformInfo, weft_platform(), CL_PLATFORM_NUMERIC_VERSION) >> 12,
            CL_MAKE_VERSION(3, 1, 0) >> 12);
  EXPECT_EQ(platform_text(CL_PLATFORM_PROFILE), "FULL_PROFILE");
  EXPECT_THAT(platform_text(CL_PLATFORM_VENDOR), HasSubstr("Weft"));
  EXPECT_NE(platform_text(CL_PLATFORM_ICD_SUFFIX_KHR), "");
}

TEST(Platform, ListsTheSameExtensionsWithAndWithoutVersions) {
  std::vector<std::string> names;
  for (const auto& extension :
       info_list<cl_name_version>(clGetPlatformInfo, weft_platform(), CL_PLATFORM_EXTENSIONS_WITH_VERSION))
    names.emplace_back(extension.name);
  EXPECT_THAT(names, testing::UnorderedElementsAreArray(words_of(platform_text(CL_PLATFORM_EXTENSIONS))));
  EXPECT_THAT(names, Contains("cl_khr_icd"));
}

TEST(Platform, AQueryWritesOnlyItsResultAndNothingIfThatDoesNotFit) {
  std::string storage(8, '#');
  EXPECT_EQ(clGetPlatformInfo(weft_platform(), CL_PLATFORM_NAME, 4, storage.data(), nullptr),
            CL_INVALID_VALUE);
  EXPECT_EQ(storage, "########");
  size_t size = 0;
  check(clGetPlatformInfo(weft_platform(), CL_PLATFORM_NAME, storage.size(), storage.data(), &size));
  EXPECT_EQ(storage, std::string("Weft\0###", 8));
  EXPECT_EQ(size, 5U);
  EXPECT_EQ(clGetPlatformInfo(weft_platform(), unknown_query, 0, nullptr, &size), CL_INVALID_VALUE);
}

TEST(Platform, HasOneDefaultDeviceAndACpu) {
  for (const cl_device_type type : {CL_DEVICE_TYPE_DEFAULT, CL_DEVICE_TYPE_CPU}) {
    cl_device_id device = nullptr;
    cl_uint count = 0;
    check(clGetDeviceIDs(weft_platform(), type, 1, &device, &count));
    EXPECT_EQ(count, 1U);
    EXPECT_THAT(weft_devices(), Contains(device));
  }
}

TEST(Platform, GetDeviceIdsRefusesBadArguments) {
  cl_platform_id platform = weft_platform();
  cl_device_id device = nullptr;
  cl_uint count = 9;
  EXPECT_EQ(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ACCELERATOR, 0, nullptr, &count), CL_DEVICE_NOT_FOUND);
  EXPECT_EQ(count, 0U) << "some applications read num_devices and ignore the error code";
  EXPECT_EQ(clGetDeviceIDs(platform, 0, 0, nullptr, &count), CL_INVALID_DEVICE_TYPE);
  EXPECT_EQ(clGetDeviceIDs(platform, 1 << 20, 0, nullptr, &count), CL_INVALID_DEVICE_TYPE);
  EXPECT_EQ(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, &device, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, nullptr, nullptr), CL_INVALID_VALUE);
}

TEST(Platform, ReturnsAddressesOnlyForKnownExtensionFunctions) {
  const auto address = [](const char* name) {
    return clGetExtensionFunctionAddressForPlatform(weft_platform(), name);
  };
  EXPECT_NE(address("clGetKernelSubGroupInfoKHR"), nullptr);
  EXPECT_EQ(address("clBrewCoffeeEXT"), nullptr);
  EXPECT_EQ(address(""), nullptr);
}

}  // namespace
}  // namespace weft::test

#include <cstdio>

#include "harness/every_device.h"
#include "harness/programs.h"

namespace weft::test {

std::string device_label(const testing::TestParamInfo<cl_device_id>& device) {
  const auto type = info<cl_device_type>(clGetDeviceInfo, device.param, CL_DEVICE_TYPE);
  return (type == CL_DEVICE_TYPE_CPU   ? "cpu"
          : type == CL_DEVICE_TYPE_GPU ? "gpu"
                                       : "accelerator") +
         std::to_string(device.index);
}

WEFT_ON_EVERY_DEVICE(EveryDevice);
GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(EveryDevice);

}  // namespace weft::test

int main(int argc, char** argv) try {
  // These defaults let a test executable find the build tree's driver when it is run without CTest.
  weft::test::default_variable("OCL_ICD_VENDORS", WEFT_BUILD_FOLDER "/vendors");
  weft::test::default_variable("WEFT_CACHE_DIR", WEFT_BUILD_FOLDER "/tests/cache");
  testing::InitGoogleMock(&argc, argv);
  const int status = RUN_ALL_TESTS();
  constexpr int skipped = 77;
  return testing::UnitTest::GetInstance()->test_to_run_count() == 0 ? skipped : status;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

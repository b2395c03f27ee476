// The fixture of most tests: `TEST_P(EveryDevice, NamesABehaviour) { ... }` runs once on each of Weft's
// devices, with the members of Session at hand.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "harness/session.h"

namespace weft::test {

class EveryDevice : public testing::TestWithParam<cl_device_id>, public Session {
 protected:
  EveryDevice() : Session(GetParam()) {}

  bool is_cpu() const {
    return info<cl_device_type>(clGetDeviceInfo, device(), CL_DEVICE_TYPE) == CL_DEVICE_TYPE_CPU;
  }
};

/// Such as "cpu0".
std::string device_label(const testing::TestParamInfo<cl_device_id>& device);

}  // namespace weft::test

/// Runs the tests of a fixture that derives from EveryDevice.
#define WEFT_ON_EVERY_DEVICE(Fixture) \
  INSTANTIATE_TEST_SUITE_P(, Fixture, testing::ValuesIn(weft::test::weft_devices()), weft::test::device_label)

/// The same on the devices of one type, of which there may be none.
#define WEFT_ON_EVERY(TYPE, Fixture)                                                                      \
  INSTANTIATE_TEST_SUITE_P(, Fixture, testing::ValuesIn(weft::test::weft_devices(CL_DEVICE_TYPE_##TYPE)), \
                           weft::test::device_label);                                                     \
  GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Fixture)

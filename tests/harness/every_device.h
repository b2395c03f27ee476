// The base fixture of most tests. `TEST_P(EveryDevice, NamesABehaviour) { ... }` runs once on each Weft
// device, and can use the members of Session and Advertised.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "harness/advertised.h"
#include "harness/session.h"

namespace weft::test {

class EveryDevice : public testing::TestWithParam<cl_device_id>, public Session, public Advertised {
 protected:
  EveryDevice() : Session(GetParam()), Advertised(GetParam()) {}
};

/// Returns the device's suffix in test names, such as "cpu0".
std::string device_label(const testing::TestParamInfo<cl_device_id>& device);

}  // namespace weft::test

/// Instantiates a fixture that derives from EveryDevice, once for each device.
#define WEFT_ON_EVERY_DEVICE(Fixture) \
  INSTANTIATE_TEST_SUITE_P(, Fixture, testing::ValuesIn(weft::test::weft_devices()), weft::test::device_label)

/// Skips the current test unless the condition holds. It also works in a fixture's SetUp.
#define WEFT_NEEDS(condition) \
  if (!(condition)) GTEST_SKIP() << "the test needs " #condition

/// Instantiates a fixture for each device that lists an extension or an OpenCL C feature. There may be none.
#define WEFT_ON_DEVICES_WITH(name, Fixture)                                                   \
  INSTANTIATE_TEST_SUITE_P(, Fixture, testing::ValuesIn(weft::test::weft_devices_with(name)), \
                           weft::test::device_label);                                         \
  GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Fixture)

/// Instantiates a fixture for each device of one type, such as CPU or GPU. There may be none.
#define WEFT_ON_EVERY(TYPE, Fixture)                                                                      \
  INSTANTIATE_TEST_SUITE_P(, Fixture, testing::ValuesIn(weft::test::weft_devices(CL_DEVICE_TYPE_##TYPE)), \
                           weft::test::device_label);                                                     \
  GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Fixture)

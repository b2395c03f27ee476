// The fixture of most tests: `TEST_P(EveryDevice, NamesABehaviour) { ... }` runs once on each of Weft's
// devices, with the members of Session at hand.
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

/// Such as "cpu0".
std::string device_label(const testing::TestParamInfo<cl_device_id>& device);

}  // namespace weft::test

/// Runs the tests of a fixture that derives from EveryDevice.
#define WEFT_ON_EVERY_DEVICE(Fixture) \
  INSTANTIATE_TEST_SUITE_P(, Fixture, testing::ValuesIn(weft::test::weft_devices()), weft::test::device_label)

/// Skips the rest of a test, or of a fixture's SetUp, unless the condition holds for the device.
#define WEFT_NEEDS(condition) \
  if (!(condition)) GTEST_SKIP() << "the test needs " #condition

/// Runs them on the devices that list an extension or a feature, of which there may be none.
#define WEFT_ON_DEVICES_WITH(name, Fixture)                                                   \
  INSTANTIATE_TEST_SUITE_P(, Fixture, testing::ValuesIn(weft::test::weft_devices_with(name)), \
                           weft::test::device_label);                                         \
  GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Fixture)

/// Runs them on the devices of one type, of which there may be none.
#define WEFT_ON_EVERY(TYPE, Fixture)                                                                      \
  INSTANTIATE_TEST_SUITE_P(, Fixture, testing::ValuesIn(weft::test::weft_devices(CL_DEVICE_TYPE_##TYPE)), \
                           weft::test::device_label);                                                     \
  GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Fixture)

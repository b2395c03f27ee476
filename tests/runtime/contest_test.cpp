// Tests how a Contest chooses among rivals, with made-up times.
#include "runtime/programs/contest.h"

#include <gmock/gmock.h>

#include <thread>

#include "fake_device.h"

namespace weft {
namespace {

class Contests : public testing::Test {
 protected:
  static constexpr uint64_t millisecond = 1'000'000;

  /// Simulates a launch in which the champion's sample takes 10 ms, and any challenger's takes
  /// `milliseconds`.
  Contest::Pair launch(uint64_t milliseconds) {
    const Contest::Pair pair = contest_.begin_launch();
    contest_.end_launch(pair, 1000 * millisecond, {10 * millisecond, 100, 20},
                        {milliseconds * millisecond, 100, 20});
    return pair;
  }
  void duel_once(uint64_t milliseconds) {
    while (launch(milliseconds).challenger == nullptr) std::this_thread::yield();
  }
  uint32_t champion_width() const { return contest_.champion().code.gang_width; }

  const Ref<Device> device_ = new FakeDevice;
  std::vector<NativeCode> remembered_;
  Contest contest_{"k",
                   {{.gang_width = 16, .rivals = {{{.lanes = 1}, true}, {{.lanes = 32}}}}, device_->load({})},
                   *device_,
                   {[](const Tuning& tuning) { return NativeCode{.gang_width = tuning.lanes}; },
                    [this](const NativeCode& code) { remembered_.push_back(code); }},
                   0};
};

TEST_F(Contests, AFasterRivalWinsAfterTwoRoundsAndIsRemembered) {
  duel_once(5);
  EXPECT_EQ(champion_width(), 16U);
  duel_once(5);
  EXPECT_EQ(champion_width(), 1U);
  ASSERT_EQ(remembered_.size(), 1U);
  EXPECT_EQ(remembered_[0].gang_width, 1U);
  EXPECT_EQ(remembered_[0].rivals.size(), 1U);
}

TEST_F(Contests, OneLuckyRoundIsNotEnough) {
  duel_once(1);
  duel_once(11);
  duel_once(10);  // The second rival only draws.
  EXPECT_EQ(champion_width(), 16U);
  ASSERT_EQ(remembered_.size(), 2U);
  EXPECT_THAT(remembered_[1].rivals, testing::IsEmpty());
  EXPECT_EQ(launch(1).challenger, nullptr);
}

}  // namespace
}  // namespace weft

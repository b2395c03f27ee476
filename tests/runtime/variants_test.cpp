// Tests how Variants chooses and compiles variants. That depends on how long launches take, so these tests
// fake both the times and the compiler.
#include "runtime/programs/variants.h"

#include <gmock/gmock.h>

#include <thread>

#include "fake_device.h"

namespace weft {

const void* dispatch_table() { return nullptr; }

namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class FakeSource : public CodeSource {
 public:
  explicit FakeSource(std::function<NativeCode(const Specialization&)> compile)
      : compile_(std::move(compile)) {}

  NativeCode generate(const Specialization& facts, const Tuning&, Effort) const override {
    return compile_(facts);
  }
  std::optional<NativeCode> find(const Specialization& facts) const override {
    ++searches;
    return facts == cached ? std::optional(NativeCode{}) : std::nullopt;
  }

  std::optional<Specialization> cached;
  mutable int searches = 0;

 private:
  std::function<NativeCode(const Specialization&)> compile_;
};

class VariantChoice : public testing::Test {
 protected:
  static constexpr uint64_t millisecond = 1'000'000;

  /// Simulates a launch that takes `nanoseconds`, and returns the chosen variant's Specialization. `bound` is
  /// the kernel's second argument, which the fake compiler asks to have as a constant.
  const Specialization& launch(uint32_t local_size, uint32_t bound, uint64_t nanoseconds) {
    Variant& variant = variants_.choose({.local_size = {local_size, 1, 1}}, encode(std::array{7U, bound}), 1);
    variant.record(1, nanoseconds);
    return variant.specialization();
  }

  const Specialization& launch_until_bound_is_known(uint32_t local_size, uint32_t bound) {
    while (launch(local_size, bound, 100 * millisecond).known_arguments.empty()) std::this_thread::yield();
    return launch(local_size, bound, 100 * millisecond);
  }

  const KernelSignature kernel_{.arguments = {{.offset = 0, .size = 4}, {.offset = 4, .size = 4}}};
  const Ref<Device> device_ = new FakeDevice;
  int blocking_compilations_ = 0;
  std::atomic<int> background_compilations_ = 0;
  bool background_fails_ = false;
  std::shared_ptr<FakeSource> source_ =
      std::make_shared<FakeSource>([this, caller = std::this_thread::get_id()](const Specialization&) {
        const bool is_background = std::this_thread::get_id() != caller;
        const bool fails = is_background && background_fails_;
        is_background ? ++background_compilations_ : ++blocking_compilations_;
        require(!fails, CL_OUT_OF_RESOURCES, "the compiler crashed");
        return NativeCode{.arguments_worth_knowing = {1}};
      });
  Variants variants_{kernel_, *device_, source_};
};

TEST_F(VariantChoice, FiftyNewLocalSizesBlockOnOnlyThreeCompilations) {
  EXPECT_EQ(launch(1, 0, 100).local_size[0], 1U);
  for (uint32_t size = 2; size <= 51; ++size)
    EXPECT_THAT(launch(size, 0, 100).local_size[0], testing::AnyOf(0U, size));
  EXPECT_EQ(blocking_compilations_, 1 + 3);
}

TEST_F(VariantChoice, AHotLaunchIsSpecializedInTheBackground) {
  for (uint32_t size = 1; size < 10; ++size) launch(size, 0, 100);
  const int blocking_before = blocking_compilations_;
  const Specialization& hot = launch_until_bound_is_known(64, 12);
  EXPECT_EQ(hot.local_size[0], 64U);
  EXPECT_THAT(hot.known_arguments, ElementsAre(KnownArgument{1, 12}));
  EXPECT_EQ(blocking_compilations_, blocking_before);
}

TEST_F(VariantChoice, AFirstLaunchUsesAMatchingSpeculativeVariant) {
  variants_.compile_speculatively({.local_size = {64, 1, 1}});
  EXPECT_EQ(launch(64, 0, 100).local_size[0], 64U);
  EXPECT_EQ(blocking_compilations_, 0);
  EXPECT_EQ(background_compilations_, 1);
}

TEST_F(VariantChoice, AMismatchedSpeculativeVariantIsNotUsed) {
  variants_.compile_speculatively({.local_size = {64, 1, 1}});
  while (background_compilations_ == 0) std::this_thread::yield();
  EXPECT_EQ(launch(32, 0, 100).local_size[0], 32U);
  EXPECT_EQ(blocking_compilations_, 1);
}

TEST_F(VariantChoice, AVariantForOneLoopBoundIsNotUsedForAnother) {
  launch_until_bound_is_known(64, 12);
  EXPECT_THAT(launch(64, 13, millisecond).known_arguments, IsEmpty());
  EXPECT_THAT(launch(64, 12, millisecond).known_arguments, ElementsAre(KnownArgument{1, 12}));
}

TEST_F(VariantChoice, ALoopBoundThatAlwaysChangesIsNeverSpecialized) {
  for (uint32_t bound = 0; bound < 1000; ++bound) launch(64, bound, 500 * millisecond);
  launch_until_bound_is_known(64, 5000);
  EXPECT_EQ(background_compilations_, 1);
}

TEST_F(VariantChoice, ALaunchWithAVariantDoesNotWaitForAnotherCompilation) {
  std::promise<void> started;
  std::promise<void> may_finish;
  std::atomic<int> compilations = 0;
  Variants variants(kernel_, *device_, std::make_shared<FakeSource>([&](const Specialization& wanted) {
                      ++compilations;
                      if (wanted.local_size[0] == 2) {
                        started.set_value();
                        may_finish.get_future().wait();
                      }
                      return NativeCode{};
                    }));
  const auto choose = [&](uint32_t size) { return &variants.choose({.local_size = {size, 1, 1}}, {}, 1); };
  const Variant* first = choose(1);
  auto slow = std::async(std::launch::async, choose, 2);
  started.get_future().wait();
  auto alike = std::async(std::launch::async, choose, 2);
  EXPECT_EQ(choose(1), first);
  may_finish.set_value();
  EXPECT_EQ(slow.get(), alike.get());
  EXPECT_EQ(compilations, 2);
}

TEST_F(VariantChoice, AFirstLaunchUsesAHotVariantFromTheCache) {
  source_->cached = Specialization{.local_size = {64, 1, 1}, .known_arguments = {{1, 12}}};
  EXPECT_EQ(launch(64, 12, millisecond), source_->cached);
  EXPECT_EQ(background_compilations_, 0);
}

TEST_F(VariantChoice, TheCacheIsNotSearchedForEveryNewLoopBound) {
  for (uint32_t bound = 0; bound < 1000; ++bound) launch(64, bound, millisecond);
  EXPECT_LT(source_->searches, 10);
}

TEST_F(VariantChoice, AFailureInTheBackgroundFailsNoLaunch) {
  background_fails_ = true;
  while (background_compilations_ == 0) launch(64, 12, 100 * millisecond);
  for (int i = 0; i < 10'000; ++i) ASSERT_THAT(launch(64, 12, 100 * millisecond).known_arguments, IsEmpty());
  EXPECT_EQ(background_compilations_, 1);
}

}  // namespace
}  // namespace weft

#include "command_buffers.h"

namespace weft::test::recording {
namespace {

WEFT_ON_EVERY_DEVICE(CommandBuffers);

TEST_P(CommandBuffers, TransfersRunInOrderAtEachReplay) {
  WEFT_NEEDS(has_svm());
  const Memory data = buffer_of({1, 2, 3});
  const int nine = 9;
  int from = 5;
  int to = 0;
  cl_uint copied = 0;
  check(record_copy(commands_, nullptr, nullptr, data, data, 4, 8, 4, 0, nullptr, &copied, nullptr));
  check(record_svm_copy(commands_, nullptr, nullptr, &to, &from, 4, 0, nullptr, nullptr, nullptr));
  check(record_fill(commands_, nullptr, nullptr, data, &nine, 4, 4, 4, 1, &copied, nullptr, nullptr));
  check(finalize(commands_));
  EXPECT_THAT(read<int>(data), ElementsAre(1, 2, 3));
  check(enqueue());
  EXPECT_THAT(read<int>(data), ElementsAre(1, 9, 2));
  from = 6;
  check(enqueue());
  EXPECT_THAT(read<int>(data), ElementsAre(1, 9, 9));
  EXPECT_EQ(to, 6);
}

TEST_P(CommandBuffers, TransfersOfEveryKindCanBeReplayedOften) {
  const Memory data = buffer<int>(8);
  const int one = 1;
  const int pair[] = {2, 3};
  check(record_copy(commands_, nullptr, nullptr, data, data, 24, 28, 4, 0, nullptr, nullptr, nullptr));
  check(record_fill(commands_, nullptr, nullptr, data, &one, 4, 0, 4, 0, nullptr, nullptr, nullptr));
  check(record_fill(commands_, nullptr, nullptr, data, pair, 8, 8, 16, 0, nullptr, nullptr, nullptr));
  check(record_copy(commands_, nullptr, nullptr, data, data, 20, 4, 4, 0, nullptr, nullptr, nullptr));
  check(finalize(commands_));
  for (int round = 0; round < 70; ++round) {
    write(data, std::vector<int>(8, round));
    write(data, std::vector<int>{-round}, 7);
    check(enqueue());
    ASSERT_THAT(read<int>(data), ElementsAre(1, 3, 2, 3, 2, 3, round, round));
  }
}

TEST_P(CommandBuffers, LaunchesKeepTheArgumentsThatTheyWereRecordedWith) {
  const Memory data = buffer<int>(2);
  {
    const Kernel kernel = append_digit();
    for (const int digit : {1, 2}) {
      set_arguments(kernel, data, digit);
      record(kernel, digit);
    }
  }
  check(finalize(commands_));
  check(enqueue());
  check(enqueue());
  EXPECT_THAT(read<int>(data), ElementsAre(1212, 22));
}

TEST_P(CommandBuffers, RecordedLaunchesRetainTheirBuffers) {
  const Kernel kernel = kernel_of("kernel void k(global int* sum, global int* step) { *sum += *step; }");
  const Memory sum = buffer<int>(1);
  {
    const Memory step = buffer_of({3});
    set_arguments(kernel, sum, step);
    record(kernel, 1);
  }
  check(finalize(commands_));
  for (int i = 0; i < 200; ++i) check(enqueue());
  EXPECT_THAT(read<int>(sum), ElementsAre(600));
}

TEST_P(CommandBuffers, AnUpdateDoesNotAffectAPendingReplay) {
  const Memory data = buffer<int>(3);
  const Kernel kernel = append_digit();
  set_arguments(kernel, data, 1);
  const int digit = 2;
  const size_t offset = 1, items = 2;
  const Value argument{1, sizeof digit, &digit};
  const Change moved{.command = record(kernel, 2),
                     .argument_count = 1,
                     .arguments = &argument,
                     .offset = &offset,
                     .global = &items};
  check(finalize(commands_));
  const Event gate = user_event();
  check(enqueue({gate}));
  check(change({&moved}));
  check(enqueue());
  complete(gate);
  EXPECT_THAT(read<int>(data), ElementsAre(1, 12, 2));
}

TEST_P(CommandBuffers, AnUpdateTakesEffectAfterRepeatedReplays) {
  const Memory data = buffer<int>(1);
  const Kernel kernel = append_digit();
  set_arguments(kernel, data, 1);
  const int digit = 2;
  const Value argument{1, sizeof digit, &digit};
  record(kernel, 1);
  const Change second{.command = record(kernel, 1), .argument_count = 1, .arguments = &argument};
  check(finalize(commands_));
  for (int i = 0; i < 4; ++i) {
    if (i == 2) check(change({&second}));
    check(enqueue());
  }
  EXPECT_THAT(read<int>(data), ElementsAre(11111212));
}

TEST_P(CommandBuffers, AnInvalidUpdateAppliesNoneOfItsChanges) {
  const Memory data = buffer<int>(2);
  const Kernel kernel = append_digit();
  set_arguments(kernel, data, 1);
  const size_t items = 2;
  const Value short_argument{1, 2, &items};
  const Change right{.command = record(kernel, 1), .global = &items};
  const Change wrong{.command = right.command, .argument_count = 1, .arguments = &short_argument};
  check(finalize(commands_));
  EXPECT_REFUSED(change({&right, &wrong}), CL_INVALID_ARG_SIZE);
  check(enqueue());
  EXPECT_THAT(read<int>(data), ElementsAre(1, 0));
}

TEST_P(CommandBuffers, InvalidTransfersAndCallsInTheWrongStateAreRefused) {
  const Memory data = buffer<int>(2);
  const cl_uint unknown = 1;
  EXPECT_REFUSED(record_copy(commands_, nullptr, nullptr, data, data, 0, 4, 8, 0, nullptr, nullptr, nullptr),
                 CL_INVALID_VALUE);
  EXPECT_REFUSED(record_copy(commands_, nullptr, nullptr, data, data, 0, 4, 4, 1, &unknown, nullptr, nullptr),
                 invalid_sync_points);
  EXPECT_REFUSED(enqueue(), CL_INVALID_OPERATION);
  check(finalize(commands_));
  EXPECT_REFUSED(finalize(commands_), CL_INVALID_OPERATION);
  EXPECT_REFUSED(record_copy(commands_, nullptr, nullptr, data, data, 0, 4, 4, 0, nullptr, nullptr, nullptr),
                 CL_INVALID_OPERATION);
  EXPECT_EQ(finalize(reinterpret_cast<Handle>(queue())), invalid_command_buffer);
}

}  // namespace
}  // namespace weft::test::recording

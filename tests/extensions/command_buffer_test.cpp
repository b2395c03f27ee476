#include "fixture.h"

namespace weft::test {
namespace {

using Handle = struct Recording*;
using Command = struct Recorded*;
using Properties = const cl_properties*;
using Sizes = const size_t*;

struct Value {
  cl_uint index;
  size_t size;
  const void* bytes;
};

struct Change {
  Command command;
  cl_uint argument_count = 0, svm_count = 0, info_count = 0, dimensions = 0;
  const Value *arguments = nullptr, *svm = nullptr, *infos = nullptr;
  Sizes offset = nullptr, global = nullptr, local = nullptr;
};

template <class... Own>
using Recorder = Offered<cl_int(Handle, cl_command_queue, Properties, Own..., cl_uint, const cl_uint*,
                                cl_uint*, Command*)>;

constexpr Offered<Handle(cl_uint, const cl_command_queue*, Properties, cl_int*)> create_buffer{
    "clCreateCommandBufferKHR"};
constexpr Offered<cl_int(Handle)> finalize{"clFinalizeCommandBufferKHR"},
    release{"clReleaseCommandBufferKHR"};
constexpr Offered<cl_int(cl_uint, const cl_command_queue*, Handle, cl_uint, const cl_event*, cl_event*)>
    replay{"clEnqueueCommandBufferKHR"};
constexpr Offered<cl_int(Handle, cl_uint, const cl_uint*, const Change* const*)> update{
    "clUpdateMutableCommandsKHR"};
constexpr Recorder<cl_kernel, cl_uint, Sizes, Sizes, Sizes> record_launch{"clCommandNDRangeKernelKHR"};
constexpr Recorder<cl_mem, cl_mem, size_t, size_t, size_t> record_copy{"clCommandCopyBufferKHR"};
constexpr Recorder<cl_mem, const void*, size_t, size_t, size_t> record_fill{"clCommandFillBufferKHR"};
constexpr Recorder<void*, const void*, size_t> record_svm_copy{"clCommandSVMMemcpyKHR"};
constexpr cl_properties simultaneous_and_mutable[] = {0x1293, 3, 0};
constexpr cl_int invalid_command_buffer = -1138, invalid_sync_points = -1139;

class CommandBuffers : public Api {
 protected:
  void TearDown() override { release(commands_); }

  Command record(cl_kernel kernel, size_t items) const {
    Command command = nullptr;
    explain(record_launch(commands_, nullptr, nullptr, kernel, 1, nullptr, &items, nullptr, 0, nullptr,
                          nullptr, &command),
            "recording");
    return command;
  }
  cl_int enqueue(const WaitList& waits = {}) const {
    return replay(0, nullptr, commands_, waits.size(), waits.empty() ? nullptr : waits.data(), nullptr);
  }
  cl_int change(const std::vector<const Change*>& changes) const {
    return update(commands_, changes.size(), std::vector<cl_uint>(changes.size()).data(), changes.data());
  }

  cl_command_queue queue_ = queue();
  Handle commands_ = create(create_buffer, 1, &queue_, simultaneous_and_mutable);
};
WEFT_ON_EVERY_DEVICE(CommandBuffers);

TEST_P(CommandBuffers, TransfersRunInOrderAtEachReplay) {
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

TEST_P(CommandBuffers, ManyReplaysOutliveTheReleaseOfABuffer) {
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

TEST_P(CommandBuffers, AChangeLeavesWhatIsEnqueuedAlone) {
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

TEST_P(CommandBuffers, AWrongChangeUndoesTheOthers) {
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

TEST_P(CommandBuffers, TransfersAndStatesAreChecked) {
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
}  // namespace weft::test

// Tests that memory and time grow only linearly with the number of commands.
#include "../api/fixture.h"
#include "harness/programs.h"
#include "support/machine.h"

namespace weft::test {
namespace {

class Growth : public Api {
 protected:
  void SetUp() override {
    if (WEFT_SANITIZED)
      GTEST_SKIP() << "a sanitizer replaces the allocator whose memory use this test measures";
    check(fill(queue(), nullptr, nullptr));
    finish();
    before_ = private_resident_bytes();
  }

  cl_int fill(cl_command_queue queue, const cl_event* wait, cl_event* event) const {
    const int one = 1;
    return clEnqueueFillBuffer(queue, data_, &one, sizeof one, 0, sizeof one, wait != nullptr ? 1 : 0, wait,
                               event);
  }
  int64_t grown_mebibytes() const { return static_cast<int64_t>(private_resident_bytes() - before_) >> 20; }

  const Memory data_ = buffer<int>(1);
  const Event gate_ = user_event();
  uint64_t before_ = 0;
};
WEFT_ON_EVERY_DEVICE(Growth);

TEST_P(Growth, MarkersAndBarriersAmongPendingCommandsUseLinearMemory) {
  const Queue unordered = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  for (int i = 0; i < 4000; ++i) {
    check(fill(unordered, gate_.address(), nullptr));
    check(clEnqueueMarkerWithWaitList(unordered, 0, nullptr, nullptr));
  }
  for (int i = 0; i < 4000; ++i) {
    check(clEnqueueBarrierWithWaitList(unordered, 1, gate_.address(), nullptr));
    check(clEnqueueBarrierWithWaitList(unordered, 0, nullptr, nullptr));
  }
  EXPECT_LT(grown_mebibytes(), 24);
  complete(gate_);
  check(clFinish(unordered));
}

TEST_P(Growth, MemoryOfPendingCommandsIsFreedWhenTheyEnd) {
  std::vector<Event> events(rounds(200'000, 1'000'000));
  for (Event& event : events) check(fill(queue(), gate_.address(), event.out()));
  const Memory later = buffer<int>(1 << 12);  // Stops free() from trimming the top of the heap.
  const int64_t peak = grown_mebibytes();
  complete(gate_);
  finish();
  events = std::vector<Event>();
  // A driver thread may still be releasing the last commands, or trimming the heap.
  for (int tries = 0; tries < 1000 && grown_mebibytes() >= peak / 3; ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  EXPECT_LT(grown_mebibytes(), peak / 3);
}

// In the next two tests, a linear search per command would take about 10^10 steps in all, and time out.

TEST_P(Growth, ManyUnmapsOfOneAddressTakeLinearTime) {
  constexpr cl_uint count = 300'000;
  void* address = nullptr;
  for (cl_uint i = 0; i < count; ++i)
    address = create(clEnqueueMapBuffer, queue(), data_, CL_FALSE, CL_MAP_READ, 0, 4, 0, nullptr, nullptr);
  finish();
  EXPECT_EQ(info<cl_uint>(clGetMemObjectInfo, data_, CL_MEM_MAP_COUNT), count);
  for (cl_uint i = 0; i < count; ++i)
    check(clEnqueueUnmapMemObject(queue(), data_, address, 0, nullptr, nullptr));
  finish();
  EXPECT_EQ(info<cl_uint>(clGetMemObjectInfo, data_, CL_MEM_MAP_COUNT), 0U);
}

TEST_P(Growth, WaitingForCommandsInReverseOrderTakesLinearTime) {
  WEFT_NEEDS(has_native_kernels());
  const Queue unordered = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  // This native kernel blocks the pool thread that serves the queue, which leaves the fills to the waiting
  // thread.
  std::atomic<bool> may_return = false;
  std::atomic<bool>* flag = &may_return;
  const auto hold = [](void* argument) CL_CALLBACK {
    while (!**static_cast<std::atomic<bool>**>(argument))
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
  };
  check(clEnqueueNativeKernel(unordered, hold, &flag, sizeof flag, 0, nullptr, nullptr, 0, nullptr, nullptr));
  std::vector<Event> events(200'000);
  for (Event& event : events) check(fill(unordered, gate_.address(), event.out()));
  complete(gate_);
  for (; !events.empty(); events.pop_back()) check(wait(events.back()));
  may_return = true;
  check(clFinish(unordered));
  EXPECT_THAT(read<int>(data_), ElementsAre(1));
}

}  // namespace
}  // namespace weft::test

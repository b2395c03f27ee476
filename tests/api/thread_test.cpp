// Tests concurrent calls to the API from many threads.
#include <future>

#include "fixture.h"

namespace weft::test {
namespace {

class Threads : public Api {};
WEFT_ON_EVERY_DEVICE(Threads);

constexpr int thread_count = 8;

/// Runs `work(thread)` on `thread_count` threads that start together, and rethrows their exceptions.
template <class Work>
void run_concurrently(Work work) {
  StartingLine start(thread_count);
  std::array<std::future<void>, thread_count> threads;
  for (int thread = 0; thread < thread_count; ++thread) {
    threads[thread] = std::async(std::launch::async, [&, thread] {
      start.arrive_and_wait();
      work(thread);
    });
  }
  for (std::future<void>& thread : threads) thread.get();
}

TEST_P(Threads, ShareAnInOrderQueueWithoutOverlappingCommands) {
  constexpr int rounds = 300;
  const Program program = build("kernel void k(global int* x) { x[get_global_id(0)] += 1; }");
  const Memory totals = buffer<int>(4096);
  run_concurrently([&](int thread) {
    const Kernel increment = kernel(program, "k");
    set_arguments(increment, totals);
    for (int round = 0; round < rounds; ++round) {
      const Event event = launch(increment, {{4096}});
      if (round % 7 == thread) finish();
      if (round % 11 == thread) check(wait(event));
    }
  });
  EXPECT_THAT(read<int>(totals), Each(thread_count * rounds));
}

TEST_P(Threads, EachHaveAContextAndBuildTheirOwnProgram) {
  run_concurrently([&](int thread) {
    const Session session(device());
    const Memory out = session.buffer<int>(100);
    // A source that uses __TIME__ is never cached, so each thread needs the compiler.
    const Kernel own =
        session.kernel_of("kernel void k(global int* x) { x[get_global_id(0)] = N + sizeof __TIME__; }",
                          "-DN=" + std::to_string(thread));
    session.run(own, {{100}}, out);
    EXPECT_THAT(session.read<int>(out), Each(thread + 9));
  });
}

TEST_P(Threads, LaunchOneKernelWithNewLocalSizesConcurrently) {
  const Program program = build("kernel void k(global int* x) { x[get_global_id(0)] = get_local_size(0); }");
  run_concurrently([&](int thread) {
    const Queue own = new_queue();
    const Kernel own_kernel = kernel(program, "k");
    const size_t local = 1 + thread / 2, count = 600;
    const Memory out = buffer<int>(count);
    set_arguments(own_kernel, out);
    check(clEnqueueNDRangeKernel(own, own_kernel, 1, nullptr, &count, &local, 0, nullptr, nullptr));
    check(clFinish(own));
    EXPECT_THAT(read<int>(out), Each(local));
  });
}

TEST_P(Threads, CreateShareAndReleaseObjects) {
  const Memory shared = buffer_of(counting(256));
  run_concurrently([&](int) {
    for (int round = 0; round < 300; ++round) {
      check(clRetainMemObject(shared));
      const Memory held(shared.get());
      const Queue own = new_queue(round % 2 == 0 ? 0 : CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
      const Event gate = user_event();
      int value = 0;
      Event done;
      check(clEnqueueReadBuffer(own, sub_buffer(held, 0, 16), CL_FALSE, 12, 4, &value, 1, gate.address(),
                                done.out()));
      complete(gate);
      ASSERT_EQ(wait(done), CL_COMPLETE);
      ASSERT_EQ(value, 3);
    }
  });
  EXPECT_EQ(info<cl_uint>(clGetMemObjectInfo, shared, CL_MEM_REFERENCE_COUNT), 1U);
}

TEST_P(Threads, AllWakeWhenTheEventThatTheyWaitForEnds) {
  const Kernel kernel = append_digit();
  const Memory data = buffer<int>(1 << 16);
  set_arguments(kernel, data, 4);
  const Event gate = user_event();
  const Event done = launch(kernel, {{1 << 16}}, {gate});
  run_concurrently([&](int thread) {
    if (thread == 0) complete(gate);
    EXPECT_EQ(wait(done), CL_COMPLETE);
  });
  EXPECT_EQ(std::ranges::count(read<int>(data), 4), 1 << 16);
}

}  // namespace
}  // namespace weft::test

// Tests which threads run commands and callbacks.
#include <future>

#include "../extensions/command_buffers.h"

namespace weft::test {
namespace {

class QueueThreads : public recording::CommandBuffers {
 protected:
  /// Returns a number of queues that exceeds the thread pool's initial size.
  int many_queues() const { return 20 + static_cast<int>(2 * std::thread::hardware_concurrency()); }

  /// Makes a driver thread call `function` once gate_ is complete. `function` must stay alive until then.
  void enqueue_callback(cl_command_queue queue, const std::function<void()>& function) const {
    Event marker;
    check(clEnqueueMarkerWithWaitList(queue, 1, gate_.address(), marker.out()));
    const auto call = [](cl_event, cl_int, void* data)
                          CL_CALLBACK { (*static_cast<std::function<void()>*>(data))(); };
    check(clSetEventCallback(marker, CL_COMPLETE, call, const_cast<std::function<void()>*>(&function)));
  }

  std::vector<Queue> new_queues(int count) const {
    std::vector<Queue> queues(count);
    for (Queue& queue : queues) queue = new_queue();
    return queues;
  }

  /// True if `enqueue(event)` ever returns before its command has ended, so that the command did not run
  /// inside the call.
  static bool runs_asynchronously(const std::function<cl_int(cl_event*)>& enqueue) {
    for (int round = 0; round < 200; ++round) {
      Event event;
      check(enqueue(event.out()));
      const bool is_pending = status_now(event) != CL_COMPLETE;
      check(wait(event));
      // The first rounds do not count, because the runtime has not timed the command yet.
      if (is_pending && round >= 3) return true;
    }
    return false;
  }

  const Event gate_ = user_event();
};
WEFT_ON_EVERY_DEVICE(QueueThreads);

TEST_P(QueueThreads, AreSharedByManyBusyQueues) {
  const int count = 20 * many_queues();
  const std::vector<Queue> queues = new_queues(count);
  std::atomic<int> threads = 0, calls = 0;
  const std::function<void()> count_thread = [&] {
    thread_local bool is_counted = false;
    if (!std::exchange(is_counted, true)) ++threads;
    ++calls;
  };
  for (const Queue& queue : queues) enqueue_callback(queue, count_thread);
  complete(gate_);
  EXPECT_TRUE(eventually([&] { return calls == count; }));
  EXPECT_LT(threads, count / 4);
  for (const Queue& queue : queues) check(clFinish(queue));
}

TEST_P(QueueThreads, AreAddedWhenCallbacksWaitForEachOther) {
  const std::vector<Queue> queues = new_queues(many_queues());
  std::atomic<int> missing = many_queues(), met = 0;
  const std::function<void()> meet = [&] {
    --missing;
    met += eventually([&] { return missing == 0; }) ? 1 : 0;
  };
  for (const Queue& queue : queues) enqueue_callback(queue, meet);
  complete(gate_);
  EXPECT_TRUE(eventually([&] { return met == many_queues(); }));
  for (const Queue& queue : queues) check(clFinish(queue));
}

TEST_P(QueueThreads, AreAddedWhenKernelsWaitForEachOther) {
  if (!has_host_memory()) GTEST_SKIP() << "a device with its own memory may not run two kernels concurrently";
  const Kernel kernel = kernel_of(R"(kernel void k(global atomic_int* missing) {
      atomic_fetch_sub(missing, 1);
      while (atomic_load(missing) > 0); })",
                                  version_3);
  const Memory missing = buffer_of({many_queues()});
  set_arguments(kernel, missing);
  const std::vector<Queue> queues = new_queues(many_queues());
  for (const Queue& queue : queues) check(clEnqueueTask(queue, kernel, 1, gate_.address(), nullptr));
  complete(gate_);
  for (const Queue& queue : queues) check(clFinish(queue));
  EXPECT_THAT(read<int>(missing), ElementsAre(0));
}

TEST_P(QueueThreads, RunLargeCommandsWhileASpinningKernelOccupiesEveryCore) {
  if (!has_host_memory()) GTEST_SKIP() << "a device with its own memory may not run two kernels concurrently";
  const Program program = build(R"(
      kernel void wait(global atomic_int* state) { atomic_fetch_add(state, 1); while (atomic_load(state + 1) == 0); }
      kernel void add(global int* x) { x[get_global_id(0)] += 1; })",
                                version_3);
  auto* state = static_cast<std::atomic<int>*>(
      clSVMAlloc(context(), CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS, 2 * sizeof(int), 0));
  state[0] = state[1] = 0;
  const Kernel waiting = kernel(program, "wait"), add = kernel(program, "add");
  set_arguments(waiting, SvmPointer{state});
  const Queue other = new_queue();
  const auto cores = device_info<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS);
  const size_t groups = 4 * size_t{cores}, one = 1;
  check(clEnqueueNDRangeKernel(other, waiting, 1, nullptr, &groups, &one, 0, nullptr, nullptr));
  EXPECT_TRUE(eventually([&] { return state[0] >= static_cast<int>(cores); }));

  constexpr size_t count = 1 << 20;
  const int seven = 7;
  const Memory data = new_buffer(0, count * sizeof seven);
  set_arguments(add, data);
  check(
      clEnqueueFillBuffer(queue(), data, &seven, sizeof seven, 0, count * sizeof seven, 0, nullptr, nullptr));
  const Event added = launch(add, {{count}});
  EXPECT_TRUE(eventually([&] { return status_now(added) == CL_COMPLETE; }));
  state[1] = 1;
  check(clFinish(other));
  EXPECT_EQ(std::ranges::count(read<int>(data), 8), ptrdiff_t{count});
  clSVMFree(context(), state);
}

TEST_P(QueueThreads, RunLargeCommandsOfSeveralQueuesAtOnce) {
  constexpr size_t count = 1 << 19;
  const std::vector<Queue> queues = new_queues(4);
  const auto count_wrong = [&](cl_command_queue own) {
    const Memory data = new_buffer(0, count * sizeof(int));
    std::vector<int> host(count);
    int wrong = 0;
    for (int round = 0; round < 100; ++round) {
      check(
          clEnqueueFillBuffer(own, data, &round, sizeof round, 0, count * sizeof round, 0, nullptr, nullptr));
      check(
          clEnqueueReadBuffer(own, data, CL_TRUE, 0, count * sizeof round, host.data(), 0, nullptr, nullptr));
      for (size_t i = 0; i < count; i += 1021) wrong += host[i] != round ? 1 : 0;
    }
    return wrong;
  };
  std::vector<std::future<int>> threads;
  threads.reserve(queues.size());
  for (const Queue& own : queues) threads.push_back(std::async(std::launch::async, count_wrong, own.get()));
  for (std::future<int>& thread : threads) EXPECT_EQ(thread.get(), 0);
}

TEST_P(QueueThreads, DoNotStarveAQueueWhileOthersStayBusy) {
  const std::vector<Queue> queues = new_queues(many_queues());
  std::atomic<bool> is_served = false;
  std::atomic<int> stopped = 0;
  std::vector<std::function<void()>> refills(queues.size());
  for (size_t i = 0; i < queues.size(); ++i) {
    refills[i] = [&, i] {
      is_served ? static_cast<void>(++stopped) : enqueue_callback(queues[i], refills[i]);
    };
    enqueue_callback(queues[i], refills[i]);
  }
  const std::function<void()> serve = [&] { is_served = true; };
  enqueue_callback(queue(), serve);
  complete(gate_);
  EXPECT_TRUE(eventually([&] { return stopped == many_queues(); }));
  is_served = true;
  finish();
  for (const Queue& queue : queues) check(clFinish(queue));
}

TEST_P(QueueThreads, CompleteCommandsThatAreNeverWaitedFor) {
  std::atomic<bool> is_destroyed = false;
  {
    const Memory data = buffer<int>(1);
    const auto note = [](cl_mem, void* flag) CL_CALLBACK { *static_cast<std::atomic<bool>*>(flag) = true; };
    check(clSetMemObjectDestructorCallback(data, note, &is_destroyed));
    const int one = 1;
    check(clEnqueueFillBuffer(queue(), data, &one, sizeof one, 0, sizeof one, 1, gate_.address(), nullptr));
  }
  complete(gate_);
  EXPECT_TRUE(eventually([&] { return is_destroyed.load(); }));
}

TEST_P(QueueThreads, RunALongCommandBufferOutsideTheEnqueueCall) {
  if (!has_host_memory())
    GTEST_SKIP() << "a device with its own memory never runs a command inside the enqueue call";
  const Kernel kernel = kernel_of("kernel void k(global int* x) { ++*x; }");
  const Memory data = buffer<int>(1 << 14);
  set_arguments(kernel, data);
  const int zero = 0;
  for (int i = 0; i < 1000; ++i) {
    check(recording::record_fill(commands_, nullptr, nullptr, data, &zero, 4, 4, (4 << 14) - 4, 0, nullptr,
                                 nullptr, nullptr));
    record(kernel, 1);
  }
  check(recording::finalize(commands_));
  int replays = 0;
  EXPECT_TRUE(runs_asynchronously([&](cl_event* event) {
    ++replays;
    return recording::replay(0, nullptr, commands_, 0, nullptr, event);
  }));
  EXPECT_EQ(read<int>(data)[0], 1000 * replays);
}

TEST_P(QueueThreads, RunACopyOfManyShortRowsOutsideTheEnqueueCall) {
  if (!has_host_memory())
    GTEST_SKIP() << "a device with its own memory never runs a command inside the enqueue call";
  const Size3 origin{}, region{1, 1 << 17, 1};
  const Memory from = buffer<short>(region[1]), to = buffer<short>(region[1]);
  EXPECT_TRUE(runs_asynchronously([&](cl_event* event) {
    return clEnqueueCopyBufferRect(queue(), from, to, origin.data(), origin.data(), region.data(), 2, 0, 2, 0,
                                   0, nullptr, event);
  }));
}

TEST_P(QueueThreads, MayCreateAndReleaseTheDefaultDeviceQueueConcurrently) {
  WEFT_NEEDS(has("__opencl_c_device_enqueue"));
  constexpr cl_command_queue_properties flags =
      CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
  const auto count_wrong = [&] {
    int wrong = 0;
    for (int round = 0; round < 50'000; ++round) {
      // Yields while it holds no reference: a thread preempted with one would keep the queue alive.
      std::this_thread::yield();
      const Queue made = new_queue(flags);
      wrong += info<cl_command_queue>(clGetCommandQueueInfo, made, CL_QUEUE_DEVICE_DEFAULT) != made ? 1 : 0;
    }
    return wrong;
  };
  std::array<std::future<int>, 4> threads;
  for (std::future<int>& thread : threads) thread = std::async(std::launch::async, count_wrong);
  for (std::future<int>& thread : threads) EXPECT_EQ(thread.get(), 0);
}

}  // namespace
}  // namespace weft::test

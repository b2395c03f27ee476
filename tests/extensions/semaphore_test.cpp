#include "semaphores.h"

namespace weft::test::semaphores {
namespace {

class Semaphores : public Api {
 protected:
  Semaphore semaphore() const { return Semaphore(create(create_semaphore, context(), binary().data())); }
  static cl_ulong payload(const Semaphore& semaphore) {
    return info<cl_ulong>(get_info, semaphore.get(), CL_SEMAPHORE_PAYLOAD_KHR);
  }

  Queue other_ = new_queue();
};
WEFT_ON_EVERY_DEVICE(Semaphores);

TEST_P(Semaphores, LetTwoQueuesTakeTurns) {
  const Memory data = buffer<int>(1);
  const Kernel kernel = append_digit();
  const Semaphore first_done = semaphore();
  const Semaphore second_done = semaphore();
  const size_t one = 1;
  // All of the second queue's waits are enqueued before any of their signals.
  set_arguments(kernel, data, 2);
  for (int round = 0; round < 4; ++round) {
    submit(enqueue_wait, other_, first_done);
    check(clEnqueueNDRangeKernel(other_, kernel, 1, nullptr, &one, nullptr, 0, nullptr, nullptr));
    submit(enqueue_signal, other_, second_done);
  }
  set_arguments(kernel, data, 1);
  for (int round = 0; round < 4; ++round) {
    launch(kernel, {{1}});
    submit(enqueue_signal, queue(), first_done);
    submit(enqueue_wait, queue(), second_done);
  }
  EXPECT_THAT(read<int>(data), ElementsAre(12121212));
}

TEST_P(Semaphores, AWaitTakesTheSignal) {
  const Semaphore flag = semaphore();
  EXPECT_EQ(payload(flag), 0U);
  EXPECT_EQ(wait(submit(enqueue_signal, queue(), flag)), CL_COMPLETE);
  EXPECT_EQ(payload(flag), 1U);
  EXPECT_EQ(wait(submit(enqueue_wait, other_, flag)), CL_COMPLETE);
  EXPECT_EQ(payload(flag), 0U);

  const Event second = submit(enqueue_wait, other_, flag);
  finish();
  EXPECT_GT(status_now(second), CL_COMPLETE);
  submit(enqueue_signal, queue(), flag);
  EXPECT_EQ(wait(second), CL_COMPLETE);
}

TEST_P(Semaphores, AFailedSignalFailsItsWaitAndNoLaterOne) {
  const Semaphore flag = semaphore();
  const Event gate = user_event();
  submit(enqueue_signal, queue(), flag, {gate});
  const Event waiting = submit(enqueue_wait, other_, flag);
  fail(gate);
  EXPECT_EQ(wait(waiting), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  submit(enqueue_signal, queue(), flag);
  EXPECT_EQ(wait(submit(enqueue_wait, other_, flag)), CL_COMPLETE);
}

TEST_P(Semaphores, OutliveTheirRelease) {
  const Event gate = user_event();
  const Event waiting = [&] {
    const Semaphore flag = semaphore();
    submit(enqueue_signal, queue(), flag, {gate});
    return submit(enqueue_wait, other_, flag);
  }();
  complete(gate);
  EXPECT_EQ(wait(waiting), CL_COMPLETE);
}

TEST_P(Semaphores, ReportTheirProperties) {
  const auto properties = binary({device_list, reinterpret_cast<uintptr_t>(device()), 0});
  const Semaphore flag(create(create_semaphore, context(), properties.data()));
  EXPECT_EQ(info_list<cl_properties>(get_info, flag.get(), CL_SEMAPHORE_PROPERTIES_KHR), properties);
  EXPECT_THAT(info_list<cl_device_id>(get_info, flag.get(), device_list), ElementsAre(device()));
}

TEST_P(Semaphores, RefuseBadInput) {
  const auto creating = [&](const std::vector<cl_properties>& list) {
    return status_of(create_semaphore, context(), list.data());
  };
  const cl_properties own = reinterpret_cast<uintptr_t>(device());
  EXPECT_REFUSED(creating({0}), CL_INVALID_VALUE);
  EXPECT_REFUSED(creating({CL_SEMAPHORE_TYPE_KHR, 2, 0}), CL_INVALID_PROPERTY);
  EXPECT_REFUSED(creating(binary({device_list, 0})), CL_INVALID_DEVICE);
  EXPECT_REFUSED(creating(binary({device_list, own, own, 0})), CL_INVALID_DEVICE);
  EXPECT_REFUSED(creating(binary({device_list, own, 0, device_list, own, 0})), CL_INVALID_PROPERTY);

  const Semaphore flag = semaphore();
  EXPECT_REFUSED(enqueue_wait(queue(), 0, nullptr, nullptr, 0, nullptr, nullptr), CL_INVALID_VALUE);
  const Session foreign(device());
  EXPECT_EQ(enqueue_signal(foreign.queue(), 1, flag.address(), nullptr, 0, nullptr, nullptr),
            CL_INVALID_CONTEXT);
  const Event failed = user_event();
  fail(failed);
  EXPECT_REFUSED(enqueue_signal(queue(), 1, flag.address(), nullptr, 1, failed.address(), nullptr),
                 CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_EQ(release(reinterpret_cast<cl_semaphore_khr>(queue())), CL_INVALID_SEMAPHORE_KHR);
}

}  // namespace
}  // namespace weft::test::semaphores

// Tests memory and semaphores that are shared through file descriptors. Two contexts stand for two APIs.
#include <fcntl.h>
#include <unistd.h>

#include "../extensions/semaphores.h"
#include "exporter.h"

namespace weft::test::semaphores {
namespace {

using HandOver =
    Offered<cl_int(cl_command_queue, cl_uint, const cl_mem*, cl_uint, const cl_event*, cl_event*)>;
constexpr HandOver acquire{"clEnqueueAcquireExternalMemObjectsKHR"},
    give_back{"clEnqueueReleaseExternalMemObjectsKHR"};
constexpr Offered<cl_int(cl_semaphore_khr, cl_device_id, cl_uint, size_t, void*, size_t*)> get_handle{
    "clGetSemaphoreHandleForTypeKHR"};
constexpr Offered<cl_int(cl_semaphore_khr, const cl_properties*, int)> import_again{
    "clReImportSemaphoreSyncFdKHR"};

constexpr size_t words = 1000;
constexpr size_t bytes = words * sizeof(int);

class External : public Api {
 protected:
  static std::vector<cl_mem_properties> importing(int descriptor) {
    return {CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR, static_cast<cl_mem_properties>(descriptor), 0};
  }
  Memory imported_into(const Session& session) const {
    return Memory(create(clCreateBufferWithProperties, session.context(),
                         importing(vulkan_.descriptor()).data(), 0, bytes, nullptr));
  }
  static void hand_over(const HandOver& function, cl_command_queue queue, const Memory& memory) {
    check(function(queue, 1, memory.address(), 0, nullptr, nullptr), function.name);
  }
  std::vector<int> read_in_peer(const Memory& memory) const {
    hand_over(acquire, peer_.queue(), memory);
    std::vector<int> values = peer_.read<int>(memory);
    hand_over(give_back, peer_.queue(), memory);
    check(clFinish(peer_.queue()));
    return values;
  }
  int descriptor_of(const Semaphore& semaphore, cl_uint type) const {
    return info<int>(get_handle, semaphore.get(), device(), type);
  }

  Exporter vulkan_{device(), bytes, 7};
  Session peer_{device()};
};
WEFT_ON_DEVICES_WITH("cl_khr_external_memory_opaque_fd", External);

TEST_P(External, MemoryCarriesTheWritesOfKernelsAndOfTheHost) {
  const Memory own = imported_into(*this);
  const Memory peers = imported_into(peer_);
  std::vector<int> expected(words, 7);
  ASSERT_EQ(read_in_peer(peers), expected);

  hand_over(acquire, queue(), own);
  run(append_digit(), {{words}}, own, 1);
  auto* mapped = static_cast<int*>(
      create(clEnqueueMapBuffer, queue(), own, CL_TRUE, CL_MAP_WRITE, 0, 8, 0, nullptr, nullptr));
  mapped[1] += 100;
  check(clEnqueueUnmapMemObject(queue(), own, mapped, 0, nullptr, nullptr));
  hand_over(give_back, queue(), own);
  finish();
  expected.assign(words, 71);
  expected[1] = 171;
  EXPECT_EQ(read_in_peer(peers), expected);
}

TEST_P(External, AReleaseFetchesWhatAnotherDeviceWrote) {
  const std::array devices{weft_devices(CL_DEVICE_TYPE_CPU).front(), device()};
  const Context both(create(clCreateContext, nullptr, 2, devices.data(), nullptr, nullptr));
  const Queue cpu(create(clCreateCommandQueueWithProperties, both, devices[0], nullptr));
  const Queue gpu(create(clCreateCommandQueueWithProperties, both, devices[1], nullptr));
  std::vector<cl_mem_properties> properties = importing(vulkan_.descriptor());
  EXPECT_EQ(status_of(clCreateBufferWithProperties, both, properties.data(), 0, bytes, nullptr),
            CL_INVALID_DEVICE);
  properties.insert(properties.begin(), {0x2051, reinterpret_cast<uintptr_t>(device()), 0});
  const Memory own(create(clCreateBufferWithProperties, both, properties.data(), 0, bytes, nullptr));
  EXPECT_EQ(acquire(cpu, 1, own.address(), 0, nullptr, nullptr), CL_INVALID_COMMAND_QUEUE);

  hand_over(acquire, gpu, own);
  check(clFinish(gpu));
  const int nine = 9;
  check(clEnqueueFillBuffer(cpu, own, &nine, 4, 0, bytes, 0, nullptr, nullptr));
  check(clFinish(cpu));
  hand_over(give_back, gpu, own);
  check(clFinish(gpu));
  EXPECT_THAT(read_in_peer(imported_into(peer_)), Each(9));
}

TEST_P(External, AnImageIsLinear) {
  const cl_image_format format{CL_R, CL_SIGNED_INT32};
  const cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, 90, 10, 0, 0, 400};
  const Memory image(create(clCreateImageWithProperties, context(), importing(vulkan_.descriptor()).data(), 0,
                            &format, &shape, nullptr));
  hand_over(acquire, queue(), image);
  run(kernel_of("kernel void k(write_only image2d_t out) { write_imagei(out, (int2)(3, 2), 5); }"), {{1}},
      image);
  hand_over(give_back, queue(), image);
  finish();
  std::vector<int> expected(words, 7);
  expected[203] = 5;
  EXPECT_EQ(read_in_peer(imported_into(peer_)), expected);
}

TEST_P(External, ADescriptorIsClosedOnlyIfItIsImported) {
  const auto creating = [&](int descriptor, cl_mem_flags flags) {
    cl_int status = CL_SUCCESS;
    const Memory memory(clCreateBufferWithProperties(context(), importing(descriptor).data(), flags, bytes,
                                                     nullptr, &status));
    return status;
  };
  const int descriptor = vulkan_.descriptor();
  EXPECT_REFUSED(creating(descriptor, CL_MEM_ALLOC_HOST_PTR), CL_INVALID_VALUE);
  EXPECT_EQ(creating(descriptor, 0), CL_SUCCESS);
  EXPECT_REFUSED(creating(descriptor, 0), CL_INVALID_PROPERTY);

  const int other = open("/dev/null", O_RDWR);
  EXPECT_NE(creating(other, 0), CL_SUCCESS);
  EXPECT_EQ(close(other), 0);
  const Memory plain = buffer<int>(1);
  EXPECT_REFUSED(acquire(queue(), 1, plain.address(), 0, nullptr, nullptr), CL_INVALID_MEM_OBJECT);
}

TEST_P(External, SemaphoresOrderTwoContexts) {
  WEFT_NEEDS(has("cl_khr_external_semaphore"));
  const Memory own = imported_into(*this);
  const Memory peers = imported_into(peer_);
  const Kernel slow = kernel_of(R"(kernel void k(global uint* x, uint round) {
      uint hash = get_global_id(0) | 1;
      for (int i = 0; i < 20000; ++i) hash = hash * hash + 2;
      x[get_global_id(0)] = round * (hash & 1); })");
  cl_uint round = 0;
  for (const cl_uint type :
       info_list<cl_uint>(clGetDeviceInfo, device(), CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR)) {
    const Semaphore exported(
        create(create_semaphore, context(), binary({CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR, type, 0}).data()));
    Semaphore imported;
    for (int repeat = 0; repeat < 3; ++repeat) {
      hand_over(acquire, queue(), own);
      set_arguments(slow, own, ++round);
      launch(slow, {{words}});
      hand_over(give_back, queue(), own);
      submit(enqueue_signal, queue(), exported);
      if (repeat == 0)
        imported = Semaphore(
            create(create_semaphore, peer_.context(),
                   binary({type, static_cast<cl_properties>(descriptor_of(exported, type))}).data()));
      else if (type == CL_SEMAPHORE_HANDLE_SYNC_FD_KHR)
        check(import_again(imported, nullptr, descriptor_of(exported, type)));
      submit(enqueue_wait, peer_.queue(), imported);
      EXPECT_THAT(read_in_peer(peers), Each(round)) << type;
    }
  }
}

TEST_P(External, ASyncFileNeedsASignal) {
  WEFT_NEEDS(has("cl_khr_external_semaphore_sync_fd"));
  constexpr cl_uint type = CL_SEMAPHORE_HANDLE_SYNC_FD_KHR;
  const Semaphore exported(
      create(create_semaphore, context(), binary({CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR, type, 0}).data()));
  int descriptor = 0;
  EXPECT_REFUSED(get_handle(exported, device(), type, sizeof descriptor, &descriptor, nullptr),
                 CL_INVALID_OPERATION);
  const Semaphore signalled(
      create(create_semaphore, context(), binary({type, static_cast<cl_properties>(-1)}).data()));
  EXPECT_EQ(wait(submit(enqueue_wait, queue(), signalled)), CL_COMPLETE);
  EXPECT_EQ(wait(submit(enqueue_wait, queue(), signalled)), CL_INVALID_OPERATION);
}

TEST_P(External, ASignalWhoseWaitListFailsReturns) {
  WEFT_NEEDS(has("cl_khr_external_semaphore"));
  const cl_uint type =
      info_list<cl_uint>(clGetDeviceInfo, device(), CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR).at(0);
  const Semaphore exported(
      create(create_semaphore, context(), binary({CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR, type, 0}).data()));
  const Event gate = user_event();
  const std::jthread failing([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    fail(gate);
  });
  Event signal;
  const cl_int status =
      enqueue_signal(queue(), 1, exported.address(), nullptr, 1, gate.address(), signal.out());
  EXPECT_EQ(status == CL_SUCCESS ? wait(signal) : status, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}

}  // namespace
}  // namespace weft::test::semaphores

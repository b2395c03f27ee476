// Tests cl_intel_unified_shared_memory and cl_ext_buffer_device_address.
#include <functional>

#include "command_buffers.h"

namespace weft::test {
namespace {

using Properties = const cl_properties*;
using Waits = const cl_event*;
constexpr Offered<void*(cl_context, Properties, size_t, cl_uint, cl_int*)> host_alloc{"clHostMemAllocINTEL"};
constexpr Offered<void*(cl_context, cl_device_id, Properties, size_t, cl_uint, cl_int*)> device_alloc{
    "clDeviceMemAllocINTEL"},
    shared_alloc{"clSharedMemAllocINTEL"};
constexpr Offered<cl_int(cl_context, void*)> mem_free{"clMemFreeINTEL"},
    blocking_free{"clMemBlockingFreeINTEL"};
constexpr Offered<cl_int(cl_context, const void*, cl_uint, size_t, void*, size_t*)> alloc_info{
    "clGetMemAllocInfoINTEL"};
constexpr Offered<cl_int(cl_kernel, cl_uint, const void*)> set_pointer{"clSetKernelArgMemPointerINTEL"};
constexpr Offered<cl_int(cl_command_queue, void*, const void*, size_t, size_t, cl_uint, Waits, cl_event*)>
    mem_fill{"clEnqueueMemFillINTEL"};
constexpr Offered<cl_int(cl_command_queue, cl_bool, void*, const void*, size_t, cl_uint, Waits, cl_event*)>
    mem_copy{"clEnqueueMemcpyINTEL"};
constexpr Offered<cl_int(cl_kernel, cl_uint, cl_ulong)> set_device_pointer{"clSetKernelArgDevicePointerEXT"};
constexpr cl_uint private_address = 0x5000, device_address = 0x5001, device_pointers = 0x5002;

class Pointers : public Api {
 protected:
  void TearDown() override {
    for (void* allocation : allocations_) blocking_free(context(), allocation);
  }

  bool has_only_device_allocations() const {
    return info<cl_bitfield>(clGetDeviceInfo, device(), CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL) == 0;
  }
  /// Returns a host, a device and a shared allocation of `count` ints each, or else three device allocations.
  std::array<int*, 3> allocate(size_t count) {
    const size_t size = count * sizeof(int);
    const auto on_device = [&] {
      return static_cast<int*>(create(device_alloc, context(), device(), nullptr, size, 0));
    };
    const std::array all =
        has_only_device_allocations()
            ? std::array{on_device(), on_device(), on_device()}
            : std::array{static_cast<int*>(create(host_alloc, context(), nullptr, size, 0)), on_device(),
                         static_cast<int*>(create(shared_alloc, context(), device(), nullptr, size, 0))};
    allocations_.insert(allocations_.end(), all.begin(), all.end());
    return all;
  }
  void copy(void* to, const void* from, size_t size) const {
    explain(mem_copy(queue(), CL_TRUE, to, from, size, 0, nullptr, nullptr), "clEnqueueMemcpyINTEL");
  }
  std::vector<int> contents(const int* items, size_t count) const {
    std::vector<int> host(count);
    copy(host.data(), items, count * sizeof(int));
    return host;
  }
  /// Returns the address that a kernel receives as its first argument, after `set` has set that argument.
  cl_ulong address_seen(const std::function<void(cl_kernel)>& set) const {
    const Kernel kernel =
        kernel_of("kernel void k(global int* p, global ulong* seen) { *seen = (size_t)p; }");
    const Memory seen = buffer<cl_ulong>(1);
    set_arguments(kernel, seen, seen);
    set(kernel);
    explain(try_run(kernel, {{1}}), "running a kernel");
    return read<cl_ulong>(seen)[0];
  }
  Memory addressed_buffer(size_t size) const {
    const cl_mem_properties properties[] = {private_address, CL_TRUE, 0};
    return Memory(create(clCreateBufferWithProperties, context(), properties, 0, size, nullptr));
  }
  /// Returns a kernel that takes an address as an integer, and adds 5 to each int there.
  Kernel add_at_address() const {
    return kernel_of(
        "kernel void k(ulong address) { ((global int*)(size_t)address)[get_global_id(0)] += 5; }");
  }

 private:
  std::vector<void*> allocations_;
};
WEFT_ON_EVERY_DEVICE(Pointers);

TEST_P(Pointers, TransfersReachEveryTypeOfAllocation) {
  const int seven = 7;
  const std::vector<int> start = counting(4);
  const int* previous = start.data();
  size_t place = 0;
  for (int* items : allocate(4)) {
    copy(items, previous, 16);
    check(mem_fill(queue(), items + place++, &seven, 4, 4, 0, nullptr, nullptr));
    previous = items;
  }
  EXPECT_THAT(contents(previous, 4), ElementsAre(7, 7, 7, 3));
}

TEST_P(Pointers, AllocationsMayTakeThePlaceOfHostPointers) {
  const size_t origin[] = {0, 0, 0}, second[] = {4, 0, 0}, column[] = {4, 2, 1};
  for (int* items : allocate(4)) {
    const Memory data = buffer_of({1, 2, 3, 4});
    check(clEnqueueReadBuffer(queue(), data, CL_FALSE, 0, 16, items, 0, nullptr, nullptr));
    check(clEnqueueWriteBufferRect(queue(), data, CL_FALSE, origin, second, column, 4, 0, 8, 0, items, 0,
                                   nullptr, nullptr));
    EXPECT_THAT(read<int>(data), ElementsAre(2, 4, 3, 4));
    EXPECT_REFUSED(clEnqueueReadBuffer(queue(), data, CL_TRUE, 0, 16, items + 1, 0, nullptr, nullptr),
                   CL_INVALID_VALUE);
  }
}

// DPC++ records the transfers of a SYCL graph in this way.
TEST_P(Pointers, TransfersOfSvmReachEveryTypeOfAllocation) {
  WEFT_NEEDS(has_svm());
  const int seven = 7;
  const std::vector<int> start = counting(4);
  const cl_command_queue own = queue();
  for (int* items : allocate(4)) {
    const recording::Handle commands = create(recording::create_buffer, 1, &own, nullptr);
    check(recording::record_svm_copy(commands, nullptr, nullptr, items, start.data(), 16, 0, nullptr, nullptr,
                                     nullptr));
    check(recording::finalize(commands));
    check(recording::replay(0, nullptr, commands, 0, nullptr, nullptr));
    check(clEnqueueSVMMemFill(own, items + 1, &seven, 4, 4, 0, nullptr, nullptr));
    EXPECT_THAT(contents(items, 4), ElementsAre(0, 7, 2, 3));
    check(recording::release(commands));
  }
}

TEST_P(Pointers, TransfersStayWithinTheirAllocations) {
  int host[8] = {};
  for (int* items : allocate(4)) {
    EXPECT_REFUSED(mem_copy(queue(), CL_TRUE, items + 1, host, 16, 0, nullptr, nullptr), CL_INVALID_VALUE);
    EXPECT_REFUSED(mem_copy(queue(), CL_TRUE, items + 1, items, 8, 0, nullptr, nullptr), CL_MEM_COPY_OVERLAP);
    EXPECT_REFUSED(mem_fill(queue(), items, host, 4, 20, 0, nullptr, nullptr), CL_INVALID_VALUE);
  }
}

TEST_P(Pointers, KernelsTakePointersIntoTheMiddleAndPastTheEnd) {
  const Kernel kernel = kernel_of(
      "kernel void k(global int* first, global int* end) { *first = 8; end[-1] += 1; end[-2] += *first; }");
  for (int* items : allocate(3)) {
    copy(items, counting(3).data(), 12);
    check(set_pointer(kernel, 0, items + 2));
    check(set_pointer(kernel, 1, items + 3));
    check(try_run(kernel, {{1}}));
    EXPECT_THAT(contents(items, 3), ElementsAre(0, 10, 9));
  }
}

TEST_P(Pointers, KernelsFollowAddressesThatAreNotArguments) {
  const Kernel kernel = add_at_address();
  const cl_bool yes = CL_TRUE;
  for (const cl_uint name :
       {CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL, CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL,
        CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL})
    check(clSetKernelExecInfo(kernel, name, sizeof yes, &yes));
  for (int* items : allocate(2)) {
    copy(items, counting(2).data(), 8);
    run(kernel, {{2}}, cl_ulong{reinterpret_cast<uintptr_t>(items)});
    EXPECT_THAT(contents(items, 2), ElementsAre(5, 6));
  }
}

TEST_P(Pointers, AnAllocationCanBeQueriedThroughAnInteriorPointer) {
  WEFT_NEEDS(!has_only_device_allocations());
  cl_uint type = CL_MEM_TYPE_HOST_INTEL;
  for (int* items : allocate(4)) {
    EXPECT_EQ(info<cl_uint>(alloc_info, context(), items + 3, CL_MEM_ALLOC_TYPE_INTEL), type);
    EXPECT_EQ(info<void*>(alloc_info, context(), items + 3, CL_MEM_ALLOC_BASE_PTR_INTEL), items);
    EXPECT_EQ(info<size_t>(alloc_info, context(), items + 3, CL_MEM_ALLOC_SIZE_INTEL), 16U);
    EXPECT_EQ(info<cl_device_id>(alloc_info, context(), items, CL_MEM_ALLOC_DEVICE_INTEL),
              type == CL_MEM_TYPE_HOST_INTEL ? nullptr : device());
    EXPECT_EQ(info<cl_int>(alloc_info, context(), items + 4, CL_MEM_ALLOC_TYPE_INTEL),
              CL_MEM_TYPE_UNKNOWN_INTEL);
    EXPECT_REFUSED(mem_free(context(), items + 1), CL_INVALID_VALUE);
    check(mem_free(context(), items));
    EXPECT_EQ(info<cl_int>(alloc_info, context(), items, CL_MEM_ALLOC_TYPE_INTEL), CL_MEM_TYPE_UNKNOWN_INTEL);
    ++type;
  }
}

TEST_P(Pointers, InvalidAllocationRequestsAreRefused) {
  WEFT_NEEDS(!has_only_device_allocations());
  const cl_properties placed[] = {CL_MEM_ALLOC_FLAGS_INTEL, CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL, 0};
  EXPECT_REFUSED(status_of(host_alloc, context(), nullptr, 0, 0), CL_INVALID_BUFFER_SIZE);
  EXPECT_REFUSED(status_of(host_alloc, context(), nullptr, SIZE_MAX, 0), CL_INVALID_BUFFER_SIZE);
  EXPECT_REFUSED(status_of(host_alloc, context(), nullptr, 4, 3), CL_INVALID_VALUE);
  EXPECT_REFUSED(status_of(host_alloc, context(), placed, 4, 0), CL_INVALID_PROPERTY);
  EXPECT_REFUSED(status_of(device_alloc, context(), nullptr, nullptr, 4, 0), CL_INVALID_DEVICE);
}

TEST_P(Pointers, KindsOfAllocationThatTheDeviceLacksAreRefused) {
  WEFT_NEEDS(has_only_device_allocations());
  EXPECT_REFUSED(status_of(host_alloc, context(), nullptr, 4, 0), CL_INVALID_OPERATION);
  EXPECT_REFUSED(status_of(shared_alloc, context(), device(), nullptr, 4, 0), CL_INVALID_OPERATION);
}

TEST_P(Pointers, ABlockingFreeWaitsForCommands) {
  WEFT_NEEDS(!has_only_device_allocations());
  void* items = create(shared_alloc, context(), nullptr, nullptr, 4, 0);
  const Event gate = user_event();
  const int one = 1;
  Event filled;
  check(mem_fill(queue(), items, &one, 4, 4, 1, gate.address(), filled.out()));
  std::thread opener([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    complete(gate);
  });
  EXPECT_EQ(blocking_free(context(), items), CL_SUCCESS);
  EXPECT_EQ(status_now(filled), CL_COMPLETE);
  opener.join();
}

TEST_P(Pointers, BuffersOverTheSameHostMemoryEachKeepTheirAddress) {
  const cl_mem_properties properties[] = {private_address, CL_TRUE, 0};
  std::vector<int> host(2);
  const auto borrow = [&] {
    return Memory(
        create(clCreateBufferWithProperties, context(), properties, CL_MEM_USE_HOST_PTR, 8, host.data()));
  };
  Memory first = borrow();
  const Memory second = borrow();
  info<cl_ulong>(clGetMemObjectInfo, first, device_address);
  const auto address = info<cl_ulong>(clGetMemObjectInfo, second, device_address);
  first = {};
  const Kernel append = append_digit();
  set_arguments(append, second, 4);
  check(set_device_pointer(append, 0, address + 4));
  check(try_run(append, {{1}}));
  EXPECT_THAT(read<int>(second), ElementsAre(0, 4));
}

TEST_P(Pointers, ABuffersAddressServesAsAnArgumentAndAsData) {
  const cl_mem_properties properties[] = {private_address, CL_TRUE, 0};
  std::vector<int> start = counting(3);
  const Memory data(
      create(clCreateBufferWithProperties, context(), properties, CL_MEM_COPY_HOST_PTR, 12, start.data()));
  const auto address = info<cl_ulong>(clGetMemObjectInfo, data, device_address);

  const Kernel append = append_digit();
  set_arguments(append, data, 4);
  check(set_device_pointer(append, 0, address + 4));
  check(try_run(append, {{2}}));
  const Kernel kernel = add_at_address();
  check(clSetKernelExecInfo(kernel, device_pointers, sizeof address, &address));
  run(kernel, {{2}}, address);
  EXPECT_THAT(read<int>(data), ElementsAre(5, 19, 24));

  EXPECT_REFUSED(clGetMemObjectInfo(buffer<int>(1), device_address, 0, nullptr, nullptr),
                 CL_INVALID_OPERATION);
}

TEST_P(Pointers, AnAddressOutsideEveryBufferReachesTheKernel) {
  const Memory data = addressed_buffer(16);
  const auto start = info<cl_ulong>(clGetMemObjectInfo, data, device_address);
  for (const cl_ulong address : {start - 4, start + 4096, cl_ulong{8}, cl_ulong{0}})
    EXPECT_EQ(address_seen([&](cl_kernel kernel) { check(set_device_pointer(kernel, 0, address)); }),
              address);
}

TEST_P(Pointers, TheAddressOfAReleasedBufferReachesTheKernel) {
  Memory data = addressed_buffer(16);
  Memory successor;
  const cl_ulong address = info<cl_ulong>(clGetMemObjectInfo, data, device_address) + 4;
  const auto set_and_release = [&](cl_kernel kernel) {
    check(set_device_pointer(kernel, 0, address));
    data = {};
    successor = addressed_buffer(1 << 16);  // May reuse the released buffer's handle.
  };
  EXPECT_EQ(address_seen(set_and_release), address);
}

TEST_P(Pointers, AFreedPointerReachesTheKernel) {
  for (int* items : allocate(4)) {
    const auto set_and_free = [&](cl_kernel kernel) {
      check(set_pointer(kernel, 0, items + 1));
      check(blocking_free(context(), items));
    };
    EXPECT_EQ(address_seen(set_and_free), reinterpret_cast<uintptr_t>(items + 1));
  }
}

}  // namespace
}  // namespace weft::test

#include <atomic>

#include "fixture.h"

namespace weft::test {
namespace {

class Buffers : public Api {};
WEFT_ON_EVERY_DEVICE(Buffers);

template <class T>
T memory_info(cl_mem memory, cl_mem_info name) {
  return info<T>(clGetMemObjectInfo, memory, name);
}

TEST_P(Buffers, QueriesReturnTheirProperties) {
  std::vector<int> host(8);
  const Memory used = new_buffer(CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, 32, host.data());
  EXPECT_EQ(memory_info<cl_mem_object_type>(used, CL_MEM_TYPE), CL_MEM_OBJECT_BUFFER);
  EXPECT_EQ(memory_info<cl_mem_flags>(used, CL_MEM_FLAGS), CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR);
  EXPECT_EQ(memory_info<size_t>(used, CL_MEM_SIZE), 32U);
  EXPECT_EQ(memory_info<void*>(used, CL_MEM_HOST_PTR), host.data());
  EXPECT_EQ(memory_info<cl_mem>(used, CL_MEM_ASSOCIATED_MEMOBJECT), nullptr);
  EXPECT_EQ(memory_info<void*>(buffer_of(host), CL_MEM_HOST_PTR), nullptr);
  EXPECT_THAT(info_list<cl_mem_properties>(clGetMemObjectInfo, used, CL_MEM_PROPERTIES), IsEmpty());

  const cl_mem_properties none[] = {0};
  const Memory listed(create(clCreateBufferWithProperties, context(), none, 0, 4, nullptr));
  EXPECT_THAT(info_list<cl_mem_properties>(clGetMemObjectInfo, listed, CL_MEM_PROPERTIES), ElementsAre(0));
}

TEST_P(Buffers, MaximumAllocationFitsInA32BitAddressSpace) {
  if (device_info<cl_uint>(CL_DEVICE_ADDRESS_BITS) == 64)
    GTEST_SKIP() << "on a 64-bit device, the largest buffer would take most of the machine's memory";
  EXPECT_LE(device_info<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE), cl_ulong{1} << 30);
  const size_t size = device_info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  const Memory largest = new_buffer(0, size);
  const int written = 7;
  int found = 0;
  check(clEnqueueWriteBuffer(queue(), largest, CL_TRUE, size - 4, 4, &written, 0, nullptr, nullptr));
  check(clEnqueueReadBuffer(queue(), largest, CL_TRUE, size - 4, 4, &found, 0, nullptr, nullptr));
  EXPECT_EQ(found, written);
}

TEST_P(Buffers, RefuseBadArguments) {
  int host = 0;
  const auto status = [&](cl_mem_flags flags, size_t size, void* pointer) {
    return status_of(clCreateBuffer, context(), flags, size, pointer);
  };
  EXPECT_REFUSED(status(0, 0, nullptr), CL_INVALID_BUFFER_SIZE);
  EXPECT_REFUSED(status(0, device_info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE) + 1, nullptr),
                 CL_INVALID_BUFFER_SIZE);
  EXPECT_REFUSED(status(CL_MEM_USE_HOST_PTR, 4, nullptr), CL_INVALID_HOST_PTR);
  EXPECT_REFUSED(status(CL_MEM_COPY_HOST_PTR, 4, nullptr), CL_INVALID_HOST_PTR);
  EXPECT_REFUSED(status(0, 4, &host), CL_INVALID_HOST_PTR);
  EXPECT_REFUSED(status(CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, 4, &host), CL_INVALID_VALUE);
  EXPECT_REFUSED(status(CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR, 4, &host), CL_INVALID_VALUE);
  EXPECT_REFUSED(status(CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 4, nullptr), CL_INVALID_VALUE);
  EXPECT_REFUSED(status(CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS, 4, nullptr), CL_INVALID_VALUE);
  EXPECT_REFUSED(status(cl_mem_flags{1} << 40, 4, nullptr), CL_INVALID_VALUE);
  const cl_mem_properties unknown[] = {unknown_query, 1, 0};
  EXPECT_REFUSED(status_of(clCreateBufferWithProperties, context(), unknown, 0, 4, nullptr),
                 CL_INVALID_PROPERTY);
}

TEST_P(Buffers, ThatAreSmallStartAsZeros) {
  for (const size_t count : {1, 100, 1024}) {
    buffer_of(std::vector<int>(count, -1));
    const Memory fresh(create(clCreateBuffer, context(), 0, count * sizeof(int), nullptr));
    EXPECT_THAT(read<int>(fresh), Each(0));
  }
}

TEST_P(Buffers, CopyHostPtrCopiesAtCreation) {
  std::vector<int> host = {1, 2, 3};
  const Memory copy = buffer_of(host);
  std::ranges::fill(host, 0);
  EXPECT_THAT(read<int>(copy), ElementsAre(1, 2, 3));
}

TEST_P(Buffers, HaveTheAdvertisedBaseAlignment) {
  const Kernel kernel = kernel_of("kernel void k(global ulong* out, global char* x) { *out = (ulong)x; }");
  const Memory address = buffer<cl_ulong>(1);
  for (const size_t size : {1, 100, 5000, 3 << 20}) {
    run(kernel, {{1}}, address, new_buffer(0, size));
    EXPECT_EQ(read<cl_ulong>(address)[0] % alignment(), 0U) << size;
  }
}

TEST_P(Buffers, AWriteJustPastTheEndCorruptsNoOtherBuffer) {
  const Kernel kernel = kernel_of("kernel void k(global char* x) { x[get_global_id(0)] = -1; }");
  std::vector<Memory> small(200);
  for (Memory& one : small) one = buffer<char>(1);
  for (size_t i = 0; i < small.size(); i += 2) run(kernel, {{alignment()}}, small[i]);
  for (size_t i = 0; i < small.size(); ++i)
    EXPECT_THAT(read<cl_char>(small[i]), ElementsAre(i % 2 == 0 ? -1 : 0));
}

TEST_P(Buffers, MayUseHostMemoryThatIsNotAlignedForVectors) {
  alignas(128) std::array<float, 1 + 16 * 64> host{};
  const size_t size = sizeof host - sizeof(float);
  const Memory used = new_buffer(CL_MEM_USE_HOST_PTR, size, &host[1]);
  run(kernel_of("kernel void k(global float16* x) { x[get_global_id(0)] += 2; }"), {{64}}, used);
  void* mapped =
      create(clEnqueueMapBuffer, queue(), used, CL_TRUE, CL_MAP_READ, 0, size, 0, nullptr, nullptr);
  EXPECT_EQ(mapped, &host[1]);
  EXPECT_EQ(std::ranges::count(host, 2), 16 * 64);
  check(clEnqueueUnmapMemObject(queue(), used, mapped, 0, nullptr, nullptr));
  finish();
}

TEST_P(Buffers, AreDestroyedAfterTheirLastCommandAndSubBuffer) {
  std::atomic<bool> destroyed = false;
  const Event gate = user_event();
  std::vector<int> host(2);
  {
    const Memory parent = buffer_of({1, 2, 3});
    check(clSetMemObjectDestructorCallback(
        parent, [](cl_mem, void* flag) CL_CALLBACK { *static_cast<std::atomic<bool>*>(flag) = true; },
        &destroyed));
    read_async(sub_buffer(parent, 0, 8), host, {gate});
  }
  EXPECT_FALSE(destroyed);
  complete(gate);
  finish();
  EXPECT_THAT(host, ElementsAre(1, 2));
  EXPECT_TRUE(eventually([&] { return destroyed.load(); }));
}

TEST_P(Buffers, SubBuffersShareTheirParentsBytes) {
  const size_t step = alignment() / sizeof(int);
  const Memory parent = buffer_of(counting(3 * step));
  const Memory middle = sub_buffer(parent, alignment(), 2 * sizeof(int));
  run(append_digit(), {{2}}, middle, 9);
  std::vector<int> expected = counting(3 * step);
  for (const size_t i : {step, step + 1}) expected[i] = expected[i] * 10 + 9;
  EXPECT_EQ(read<int>(parent), expected);
  EXPECT_EQ(memory_info<cl_mem>(middle, CL_MEM_ASSOCIATED_MEMOBJECT), parent.get());
  EXPECT_EQ(memory_info<size_t>(middle, CL_MEM_OFFSET), alignment());
}

TEST_P(Buffers, SubBuffersInheritUnspecifiedFlags) {
  std::vector<char> host(2 * alignment());
  const Memory parent =
      new_buffer(CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR | CL_MEM_HOST_READ_ONLY, host.size(), host.data());
  const Memory part = sub_buffer(parent, alignment(), 4, CL_MEM_READ_ONLY);
  EXPECT_EQ(memory_info<cl_mem_flags>(part, CL_MEM_FLAGS),
            CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR | CL_MEM_HOST_READ_ONLY);
  EXPECT_EQ(memory_info<void*>(part, CL_MEM_HOST_PTR), &host[alignment()]);
}

TEST_P(Buffers, SubBuffersRefuseBadArguments) {
  const Memory parent = new_buffer(CL_MEM_READ_ONLY | CL_MEM_HOST_READ_ONLY, 2 * alignment());
  const auto status = [&](cl_mem of, cl_buffer_region region, cl_mem_flags flags = 0) {
    return status_of(clCreateSubBuffer, of, flags, CL_BUFFER_CREATE_TYPE_REGION, &region);
  };
  EXPECT_REFUSED(status(parent, {0, 0}), CL_INVALID_BUFFER_SIZE);
  EXPECT_REFUSED(status(parent, {alignment(), alignment() + 1}), CL_INVALID_VALUE);
  EXPECT_REFUSED(status(parent, {alignment(), SIZE_MAX}), CL_INVALID_VALUE);
  EXPECT_REFUSED(status(parent, {1, 4}), CL_MISALIGNED_SUB_BUFFER_OFFSET);
  EXPECT_REFUSED(status(sub_buffer(parent, 0, 8), {0, 4}), CL_INVALID_MEM_OBJECT);
  for (const cl_mem_flags flags : {CL_MEM_READ_WRITE, CL_MEM_HOST_WRITE_ONLY, CL_MEM_ALLOC_HOST_PTR})
    EXPECT_REFUSED(status(parent, {0, 4}, flags), CL_INVALID_VALUE);
  EXPECT_REFUSED(status_of(clCreateSubBuffer, parent, 0, CL_BUFFER_CREATE_TYPE_REGION, nullptr),
                 CL_INVALID_VALUE);
}

TEST_P(Buffers, KeepTheirContentsWhenMigrated) {
  const Memory data = buffer_of({1, 2});
  for (const cl_mem_migration_flags flags : {CL_MIGRATE_MEM_OBJECT_HOST, 0})
    check(clEnqueueMigrateMemObjects(queue(), 1, data.address(), flags, 0, nullptr, nullptr));
  EXPECT_THAT(read<int>(data), ElementsAre(1, 2));
  EXPECT_REFUSED(clEnqueueMigrateMemObjects(queue(), 1, data.address(), 64, 0, nullptr, nullptr),
                 CL_INVALID_VALUE);
}

}  // namespace
}  // namespace weft::test

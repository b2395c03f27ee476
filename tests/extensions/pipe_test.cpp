#include "fixture.h"

namespace weft::test {
namespace {

constexpr const char* pipe_source = R"(
  kernel void put(write_only pipe int p, int first, global int* failures) {
    int value = first + get_global_id(0);
    if (write_pipe(p, &value) != 0) atomic_inc(failures);
  }
  kernel void take(read_only pipe int p, global int* values) {
    if (read_pipe(p, values + get_global_id(0)) != 0) values[get_global_id(0)] = -1;
  }
  kernel void put_in_order(write_only pipe int p, int first) {
    reserve_id_t id = work_group_reserve_write_pipe(p, get_local_size(0));
    int value = first + get_local_id(0);
    if (!is_valid_reserve_id(id)) return;
    write_pipe(p, id, get_local_id(0), &value);
    work_group_commit_write_pipe(p, id);
  }
  kernel void take_in_order(read_only pipe int p, global int* values, int count) {
    *values++ = get_pipe_num_packets(p);
    *values++ = get_pipe_max_packets(p);
    reserve_id_t id = reserve_read_pipe(p, count);
    if (!is_valid_reserve_id(id)) return;
    for (int i = count - 1; i >= 0; --i) read_pipe(p, id, i, values + i);
    commit_read_pipe(p, id);
  })";

class Pipes : public Api {
 protected:
  Memory pipe_of(cl_uint capacity) const {
    return Memory(create(clCreatePipe, context(), 0, sizeof(int), capacity, nullptr));
  }
  Kernel named(const std::string& name) const { return kernel(build(pipe_source, "-cl-std=CL2.0"), name); }
};
WEFT_ON_DEVICES_WITH("__opencl_c_pipes", Pipes);

TEST_P(Pipes, APacketLargerThanThePacketSizeIsRefused) {
  const Memory narrow(create(clCreatePipe, context(), 0, 1, 4096, nullptr));
  const Memory failures = buffer<int>(1);
  run(named("put"), {{4096}}, narrow, 0, failures);
  EXPECT_THAT(read<int>(failures), ElementsAre(4096));
}

TEST_P(Pipes, EachPacketArrivesOnceAndAFullOrEmptyPipeFails) {
  const Memory pipe = pipe_of(5000);
  const Memory failures = buffer<int>(1);
  const Memory values = buffer<int>(5003);
  run(named("put"), {{3000}}, pipe, 0, failures);
  run(named("put"), {{2000}}, pipe, 3000, failures);
  run(named("put"), {{7}}, pipe, 5000, failures);
  run(named("take"), {{5003}}, pipe, values);
  EXPECT_THAT(read<int>(failures), ElementsAre(7));
  std::vector<int> expected = counting(5000);
  expected.insert(expected.begin(), 3, -1);
  std::vector<int> taken = read<int>(values);
  std::ranges::sort(taken);
  EXPECT_EQ(taken, expected);
}

TEST_P(Pipes, ReservationsKeepTheirOrderWhenTheRingBufferWraps) {
  const Memory pipe = pipe_of(5);
  const auto take = [&](int count) {
    const Memory values = buffer<int>(2 + count);
    run(named("take_in_order"), {{1}}, pipe, values, count);
    return read<int>(values);
  };
  for (int first = 10; first < 70; first += 10) {
    run(named("put_in_order"), {{3}, {3}}, pipe, first);
    run(named("put_in_order"), {{3}, {3}}, pipe, 99);
    EXPECT_THAT(take(4), ElementsAre(3, 5, 0, 0, 0, 0));
    EXPECT_THAT(take(3), ElementsAre(3, 5, first, first + 1, first + 2));
  }
}

TEST_P(Pipes, PipesAreNotInterchangeableWithBuffersOrImages) {
  const Memory pipe = pipe_of(9);
  int value = 0;
  EXPECT_EQ(info<cl_uint>(clGetPipeInfo, pipe, CL_PIPE_MAX_PACKETS), 9U);
  EXPECT_REFUSED(clEnqueueReadBuffer(queue(), pipe, CL_TRUE, 0, 4, &value, 0, nullptr, nullptr),
                 CL_INVALID_MEM_OBJECT);
  EXPECT_REFUSED(clGetImageInfo(pipe, CL_IMAGE_WIDTH, 0, nullptr, nullptr), CL_INVALID_MEM_OBJECT);
  const cl_image_format format{CL_R, CL_FLOAT};
  cl_image_desc over_it{CL_MEM_OBJECT_IMAGE2D, 1, 1};
  over_it.mem_object = pipe;
  EXPECT_EQ(status_of(clCreateImage, context(), 0, &format, &over_it, nullptr), CL_INVALID_IMAGE_DESCRIPTOR);
  EXPECT_THAT(take_reason(), HasSubstr("pipe"));
  EXPECT_REFUSED(clSetKernelArg(named("take"), 1, sizeof(cl_mem), pipe.address()), CL_INVALID_MEM_OBJECT);
  EXPECT_REFUSED(clSetKernelArg(named("take"), 0, sizeof(cl_mem), buffer<int>(1).address()),
                 CL_INVALID_MEM_OBJECT);
  EXPECT_REFUSED(status_of(clCreatePipe, context(), 0, 4, 0, nullptr), CL_INVALID_PIPE_SIZE);
  EXPECT_REFUSED(status_of(clCreatePipe, context(), CL_MEM_READ_ONLY, 4, 4, nullptr), CL_INVALID_VALUE);
}

}  // namespace
}  // namespace weft::test

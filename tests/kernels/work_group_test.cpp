#include <numeric>

#include "collectives.h"

namespace weft::test {
namespace {

using testing::Each;
using testing::ElementsAre;

class WorkGroups : public EveryDevice {};
WEFT_ON_EVERY_DEVICE(WorkGroups);

TEST_P(WorkGroups, ReduceAndScanInNonUniformGroups) {
  const size_t group = 21;
  const std::vector<int> values = scattered_values(2 * group + 5);
  for (const std::string type : {"int", "long", "float"}) {
    for (const Operation& operation : basic_operations) {
      SCOPED_TRACE(type + " " + operation.name);
      const Memory out = buffer<int>(3 * values.size());
      run(kernel_of("kernel void k(global int* in, global int* out) { int id = get_global_id(0); " + type +
                        " x = in[id];" + collective_calls("work_group", operation) + "}",
                    "-cl-std=CL3.0"),
          {{values.size()}, {group}}, buffer_of(values), out);
      std::vector<int> expected;
      for (size_t id = 0; id < values.size(); ++id) {
        const size_t first = id / group * group;
        expect_collectives(operation,
                           std::span(values).subspan(first, std::min(group, values.size() - first)),
                           id - first, expected);
      }
      EXPECT_EQ(read<int>(out), expected);
    }
  }
}

TEST_P(WorkGroups, CollectivesWorkInTheLargestGroup) {
  const Kernel kernel = kernel_of(
      "kernel void k(global long* out) { out[get_global_id(0)] = work_group_reduce_add(1L << 32); }",
      "-cl-std=CL3.0");
  const auto size = info<size_t>(clGetKernelWorkGroupInfo, kernel, device(), CL_KERNEL_WORK_GROUP_SIZE);
  const Memory out = buffer<cl_long>(size);
  run(kernel, {{size}, {size}}, out);
  EXPECT_THAT(read<cl_long>(out), Each(static_cast<cl_long>(size) << 32));
}

TEST_P(WorkGroups, BroadcastAndVoteInThreeDimensions) {
  const Memory out = buffer<int>(24);
  run(kernel_of(R"(kernel void k(global int* out) {
        const int id = get_local_linear_id();
        out[id] = work_group_broadcast(id, 1, 2, 1) + 100 * work_group_all(id + 1) + 200 * work_group_all(id) +
                  400 * work_group_any(-(id == 7)) + 800 * work_group_any(id > 50);
      })",
                "-cl-std=CL3.0"),
      {{3, 4, 2}, {3, 4, 2}}, out);
  EXPECT_THAT(read<int>(out), Each(19 + 100 + 400));
}

TEST_P(WorkGroups, AsynchronousCopiesMoveMoreElementsThanThereAreItems) {
  std::vector<int> values(200);
  std::iota(values.begin(), values.end(), 0);
  const Memory out = buffer<int>(values.size());
  run(kernel_of(R"(kernel void k(const global int2* in, global int2* out) {
        local int2 tile[50];
        const int first = get_group_id(0) * 50;
        prefetch(in, 50);
        event_t event = async_work_group_copy(tile, in + first, 20, 0);
        event = async_work_group_copy(tile + 20, in + first + 20, 30, event);
        wait_group_events(1, &event);
        event = async_work_group_copy(out + first, tile, 50, 0);
        wait_group_events(1, &event);
      })"),
      {{14, 2}, {7, 2}}, buffer_of(values), out);
  EXPECT_EQ(read<int>(out), values);
}

TEST_P(WorkGroups, BlockCopiesFollowTheirPitchesAndAFenceOrdersThem) {
  const Kernel kernel = kernel_of(R"(kernel void k(const global uchar* in, global uchar* out, int size) {
        local uint tile[48];
        event_t event = async_work_group_copy_3D3D(tile, 0, in, 1, size, 4, 3, 2, 5, 20, 4, 12, 0);
        async_work_group_copy_fence(CLK_LOCAL_MEM_FENCE);
        event = async_work_group_copy_2D2D(out, 2, tile, 1, size, 3, 6, 4, 7, event);
        wait_group_events(1, &event);
      })");
  std::vector<cl_uchar> values(400);
  std::iota(values.begin(), values.end(), 1);
  for (const int size : {1, 3, 4, 8}) {
    const Memory out = buffer<cl_uchar>(values.size());
    run(kernel, {{5, 2}, {5, 2}}, buffer_of(values), out, size);
    std::vector<cl_uchar> expected(values.size());
    for (int line = 0; line < 6; ++line)
      for (int byte = 0; byte < 3 * size; ++byte)
        expected[(2 + 7 * line) * size + byte] = values[(2 + line % 3 * 5 + line / 3 * 20) * size + byte];
    EXPECT_EQ(read<cl_uchar>(out), expected) << size;
  }
}

TEST_P(WorkGroups, StridedCopiesStepThroughGlobalMemoryAndTreatChar3AsChar4) {
  const Memory out = buffer<char>(16);
  run(kernel_of(R"(kernel void k(const global char3* in, global char3* out) {
        local char3 tile[2];
        event_t event = async_work_group_strided_copy(tile, in, 2, 2, 0);
        wait_group_events(1, &event);
        event = async_work_group_strided_copy(out, tile, 2, 3, 0);
        wait_group_events(1, &event);
      })"),
      {{4}, {4}}, buffer_of<char>({1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}), out);
  EXPECT_THAT(read<char>(out), ElementsAre(1, 2, 3, 4, 0, 0, 0, 0, 0, 0, 0, 0, 9, 10, 11, 12));
}

}  // namespace
}  // namespace weft::test

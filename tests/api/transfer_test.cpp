// Tests reading, writing, copying, filling and mapping buffers.
#include <random>

#include "fixture.h"

namespace weft::test {
namespace {

using Bytes = std::vector<cl_uchar>;

/// The source or the destination of a rectangular transfer.
struct Box {
  Size3 origin;
  size_t row_pitch;
  size_t slice_pitch;

  /// Returns the offset of each byte of the region, in row-major order.
  std::vector<size_t> offsets(const Size3& region) const {
    std::vector<size_t> found;
    for (size_t z = origin[2]; z < origin[2] + region[2]; ++z)
      for (size_t y = origin[1]; y < origin[1] + region[1]; ++y)
        for (size_t x = origin[0]; x < origin[0] + region[0]; ++x)
          found.push_back(z * slice_pitch + y * row_pitch + x);
    return found;
  }
};

Bytes random_bytes(size_t size) {
  std::minstd_rand random(size);
  Bytes bytes(size);
  for (cl_uchar& byte : bytes) byte = random() >> 8;
  return bytes;
}

class Transfers : public Api {
 protected:
  cl_int copy(cl_mem from, cl_mem to, size_t from_offset, size_t to_offset, size_t size) const {
    return clEnqueueCopyBuffer(queue(), from, to, from_offset, to_offset, size, 0, nullptr, nullptr);
  }
  cl_int copy_box(cl_mem source, const Box& from, cl_mem target, const Box& to, const Size3& region) const {
    return clEnqueueCopyBufferRect(queue(), source, target, from.origin.data(), to.origin.data(),
                                   region.data(), from.row_pitch, from.slice_pitch, to.row_pitch,
                                   to.slice_pitch, 0, nullptr, nullptr);
  }
  cl_int fill(cl_mem buffer, const Bytes& pattern, size_t offset, size_t size) const {
    return clEnqueueFillBuffer(queue(), buffer, pattern.data(), pattern.size(), offset, size, 0, nullptr,
                               nullptr);
  }
  cl_int map_status(cl_mem buffer, cl_map_flags flags, size_t offset, size_t size) const {
    return status_of(clEnqueueMapBuffer, queue(), buffer, CL_TRUE, flags, offset, size, 0, nullptr, nullptr);
  }
};
WEFT_ON_EVERY_DEVICE(Transfers);

TEST_P(Transfers, MoveExactlyTheirRangeAtEverySize) {
  for (const size_t size : {1, 63, 4097, (9 << 20) + 5}) {
    const Bytes data = random_bytes(size);
    const Memory first = buffer<cl_uchar>(size + 10);
    const Memory second = buffer<cl_uchar>(size + 10);
    check(clEnqueueWriteBuffer(queue(), first, CL_FALSE, 3, size, data.data(), 0, nullptr, nullptr));
    check(copy(first, second, 3, 7, size));
    Bytes expected(size + 10);
    std::ranges::copy(data, expected.begin() + 7);
    EXPECT_TRUE(read<cl_uchar>(second) == expected) << size;

    Bytes back(size);
    check(clEnqueueReadBuffer(queue(), second, CL_TRUE, 7, size, back.data(), 0, nullptr, nullptr));
    EXPECT_TRUE(back == data) << size;
  }
}

TEST_P(Transfers, RefuseOutOfBoundsRangesEvenIfTheirEndOverflows) {
  const Memory data = buffer<char>(16);
  const Memory other = buffer<char>(16);
  std::array<char, 32> host{};
  for (const auto& range : {std::pair<size_t, size_t>(0, 17), {16, 1}, {SIZE_MAX, 2}, {8, SIZE_MAX - 3}}) {
    const size_t offset = range.first, size = range.second;
    EXPECT_REFUSED(clEnqueueReadBuffer(queue(), data, CL_TRUE, offset, size, &host, 0, nullptr, nullptr),
                   CL_INVALID_VALUE);
    EXPECT_REFUSED(clEnqueueWriteBuffer(queue(), data, CL_TRUE, offset, size, &host, 0, nullptr, nullptr),
                   CL_INVALID_VALUE);
    EXPECT_REFUSED(copy(data, other, offset, 0, size), CL_INVALID_VALUE);
    EXPECT_REFUSED(copy(data, other, 0, offset, size), CL_INVALID_VALUE);
    EXPECT_REFUSED(fill(data, {1}, offset, size), CL_INVALID_VALUE);
    EXPECT_REFUSED(map_status(data, CL_MAP_READ, offset, size), CL_INVALID_VALUE);
  }
  EXPECT_REFUSED(clEnqueueReadBuffer(queue(), data, CL_TRUE, 0, 4, nullptr, 0, nullptr, nullptr),
                 CL_INVALID_VALUE);
}

TEST_P(Transfers, HonourHostAccessFlags) {
  int host = 0;
  for (const cl_mem_flags flags : {CL_MEM_HOST_WRITE_ONLY, CL_MEM_HOST_NO_ACCESS}) {
    const Memory data = new_buffer(flags, 4);
    EXPECT_REFUSED(clEnqueueReadBuffer(queue(), data, CL_TRUE, 0, 4, &host, 0, nullptr, nullptr),
                   CL_INVALID_OPERATION);
    EXPECT_REFUSED(map_status(data, CL_MAP_READ, 0, 4), CL_INVALID_OPERATION);
  }
  for (const cl_mem_flags flags : {CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_NO_ACCESS}) {
    const Memory data = new_buffer(flags, 4);
    EXPECT_REFUSED(clEnqueueWriteBuffer(queue(), data, CL_TRUE, 0, 4, &host, 0, nullptr, nullptr),
                   CL_INVALID_OPERATION);
    EXPECT_REFUSED(map_status(data, CL_MAP_WRITE_INVALIDATE_REGION, 0, 4), CL_INVALID_OPERATION);
    EXPECT_EQ(fill(data, {1}, 0, 4), CL_SUCCESS);
  }
}

TEST_P(Transfers, CopiesMayBeAdjacentButNotOverlapEvenThroughSubBuffers) {
  const Memory data = buffer<char>(4 * alignment());
  EXPECT_EQ(copy(data, data, 0, 8, 8), CL_SUCCESS);
  EXPECT_REFUSED(copy(data, data, 0, 7, 8), CL_MEM_COPY_OVERLAP);
  const Memory low = sub_buffer(data, 0, 2 * alignment());
  const Memory high = sub_buffer(data, alignment(), 2 * alignment());
  EXPECT_EQ(copy(low, high, 0, 0, alignment()), CL_SUCCESS);
  EXPECT_REFUSED(copy(low, high, 1, 0, alignment()), CL_MEM_COPY_OVERLAP);
}

TEST_P(Transfers, RectanglesMoveOnlyTheirOwnBytes) {
  for (const Size3& region : {Size3{5, 3, 2}, {1, 1, 1}, {1000, 700, 3}}) {
    const Box from{{1, 2, 1}, region[0] + 3, (region[0] + 3) * (region[1] + 2)};
    const Box to{{2, 0, 3}, region[0] + 2, (region[0] + 2) * (region[1] + 1)};
    const std::vector<size_t> sources = from.offsets(region), targets = to.offsets(region);
    const Bytes data = random_bytes(sources.back() + 1);
    Bytes expected(targets.back() + 1);
    for (size_t i = 0; i < sources.size(); ++i) expected[targets[i]] = data[sources[i]];

    const Memory source = buffer_of(data);
    const Memory copied = buffer<cl_uchar>(expected.size());
    check(copy_box(source, from, copied, to, region));
    EXPECT_TRUE(read<cl_uchar>(copied) == expected);

    Bytes host(expected.size());
    check(clEnqueueReadBufferRect(queue(), source, CL_TRUE, from.origin.data(), to.origin.data(),
                                  region.data(), from.row_pitch, from.slice_pitch, to.row_pitch,
                                  to.slice_pitch, host.data(), 0, nullptr, nullptr));
    EXPECT_TRUE(host == expected);

    const Memory written = buffer<cl_uchar>(expected.size());
    check(clEnqueueWriteBufferRect(queue(), written, CL_FALSE, to.origin.data(), from.origin.data(),
                                   region.data(), to.row_pitch, to.slice_pitch, from.row_pitch,
                                   from.slice_pitch, data.data(), 0, nullptr, nullptr));
    EXPECT_TRUE(read<cl_uchar>(written) == expected);
  }
}

TEST_P(Transfers, RectanglesInOneBufferOverlapOnlyIfTheyShareAByte) {
  const Memory data = buffer<char>(1000);
  std::minstd_rand random(1);
  for (int round = 0; round < 2000; ++round) {
    const Size3 region{1 + random() % 6, 1 + random() % 4, 1 + random() % 3};
    const auto random_box = [&] { return Box{{random() % 6, random() % 4, random() % 3}, 6, 24}; };
    const Box from = random_box(), to = random_box();
    const std::vector<size_t> sources = from.offsets(region);
    const bool overlap = std::ranges::find_first_of(sources, to.offsets(region)) != sources.end();
    ASSERT_EQ(copy_box(data, from, data, to, region), overlap ? CL_MEM_COPY_OVERLAP : CL_SUCCESS) << round;
  }
}

TEST_P(Transfers, RectanglesInOneBufferNeedTheSamePitches) {
  const Memory data = buffer<char>(1000);
  const auto status = [&](size_t row_pitch, size_t slice_pitch) {
    return copy_box(data, {{}, 4, 16}, data, {{0, 0, 8}, row_pitch, slice_pitch}, {4, 2, 2});
  };
  EXPECT_EQ(status(4, 16), CL_SUCCESS);
  EXPECT_EQ(status(0, 16), CL_SUCCESS) << "a row pitch of zero means the region's width";
  EXPECT_REFUSED(status(8, 16), CL_INVALID_VALUE);
  EXPECT_REFUSED(status(4, 32), CL_INVALID_VALUE);
  EXPECT_REFUSED(status(8, 32), CL_INVALID_VALUE);
}

TEST_P(Transfers, RectanglesRefuseInvalidRegionsAndPitches) {
  const Memory source = buffer<char>(64), target = buffer<char>(64);
  const auto status = [&](const Box& from, const Size3& region) {
    return copy_box(source, from, target, {}, region);
  };
  EXPECT_EQ(status({}, {4, 4, 4}), CL_SUCCESS);
  EXPECT_REFUSED(status({}, {4, 0, 1}), CL_INVALID_VALUE);
  EXPECT_REFUSED(status({{1, 0, 0}, 0, 0}, {4, 4, 4}), CL_INVALID_VALUE);
  EXPECT_REFUSED(status({{}, 3, 0}, {4, 2, 1}), CL_INVALID_VALUE);
  EXPECT_REFUSED(status({{}, 4, 4}, {4, 2, 2}), CL_INVALID_VALUE);
  EXPECT_REFUSED(status({{0, SIZE_MAX / 4 + 1, 0}, 4, 0}, {4, 1, 1}), CL_INVALID_VALUE);
  EXPECT_REFUSED(status({}, {SIZE_MAX / 2 + 1, 2, 2}), CL_INVALID_VALUE);
}

TEST_P(Transfers, FillsTakeEveryPatternSizeAndCopyThePatternAtEnqueue) {
  for (size_t step = 1; step <= 128; step *= 2) {
    for (const size_t size : {step, 37 * step, (5 << 20) + step}) {
      Bytes pattern = random_bytes(step);
      Bytes expected(size + 2 * step);
      for (size_t i = 0; i < size; ++i) expected[step + i] = pattern[i % step];
      const Memory data = buffer<cl_uchar>(expected.size());
      const Event gate = user_event();
      check(clEnqueueFillBuffer(queue(), data, pattern.data(), step, step, size, 1, gate.address(), nullptr));
      std::ranges::fill(pattern, 0);
      complete(gate);
      EXPECT_TRUE(read<cl_uchar>(data) == expected) << step << " " << size;
    }
  }
}

TEST_P(Transfers, FillsRefuseInvalidPatternSizesAndMisalignedRanges) {
  const Memory data = buffer<char>(768);
  EXPECT_REFUSED(fill(data, Bytes(3), 0, 12), CL_INVALID_VALUE);
  EXPECT_REFUSED(fill(data, Bytes(256), 0, 512), CL_INVALID_VALUE);
  EXPECT_REFUSED(fill(data, {}, 0, 4), CL_INVALID_VALUE);
  EXPECT_REFUSED(fill(data, Bytes(4), 2, 4), CL_INVALID_VALUE);
  EXPECT_REFUSED(fill(data, Bytes(4), 0, 6), CL_INVALID_VALUE);
}

TEST_P(Transfers, AMappingShowsEarlierWorkAndItsWritesReachLaterWork) {
  const Memory data = buffer_of({1, 2, 3});
  const auto mappings = [&] { return info<cl_uint>(clGetMemObjectInfo, data, CL_MEM_MAP_COUNT); };
  const Kernel kernel = append_digit();
  set_arguments(kernel, data, 4);
  const Event gate = user_event();
  launch(kernel, {{3}}, {gate});
  Event mapped;
  auto* middle = static_cast<int*>(create(clEnqueueMapBuffer, queue(), data, CL_FALSE,
                                          CL_MAP_READ | CL_MAP_WRITE, 4, 4, 0, nullptr, mapped.out()));
  complete(gate);
  EXPECT_EQ(wait(mapped), CL_COMPLETE);
  EXPECT_EQ(std::exchange(*middle, 5), 24);
  EXPECT_EQ(mappings(), 1U);

  EXPECT_REFUSED(clEnqueueUnmapMemObject(queue(), data, middle + 1, 0, nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_REFUSED(clEnqueueUnmapMemObject(queue(), data, middle, 1, nullptr, nullptr),
                 CL_INVALID_EVENT_WAIT_LIST);
  check(clEnqueueUnmapMemObject(queue(), data, middle, 0, nullptr, nullptr));
  launch(kernel, {{3}});
  EXPECT_THAT(read<int>(data), ElementsAre(144, 54, 344));
  EXPECT_EQ(mappings(), 0U);
  EXPECT_REFUSED(clEnqueueUnmapMemObject(queue(), data, middle, 0, nullptr, nullptr), CL_INVALID_VALUE);
}

TEST_P(Transfers, ARefusedOrFailedMapLeavesNoMapping) {
  const Memory data = buffer<int>(1);
  EXPECT_REFUSED(map_status(data, CL_MAP_READ, 0, 0), CL_INVALID_VALUE);
  EXPECT_REFUSED(map_status(data, CL_MAP_READ | CL_MAP_WRITE_INVALIDATE_REGION, 0, 4), CL_INVALID_VALUE);
  const Event gate = user_event();
  fail(gate);
  EXPECT_REFUSED(
      status_of(clEnqueueMapBuffer, queue(), data, CL_TRUE, CL_MAP_READ, 0, 4, 1, gate.address(), nullptr),
      CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_EQ(info<cl_uint>(clGetMemObjectInfo, data, CL_MEM_MAP_COUNT), 0U);
}

}  // namespace
}  // namespace weft::test

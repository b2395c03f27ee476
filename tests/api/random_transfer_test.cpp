// Runs transfers and fills with random sizes, offsets, pitches and patterns, and compares each with a
// reference computed on the host. WEFT_TEST_TRANSFERS sets the number of trials in each test.
#include <cstring>
#include <random>

#include "fixture.h"
#include "harness/programs.h"
#include "support/environment.h"

namespace weft::test {
namespace {

using ByteVector = std::vector<cl_uchar>;

/// The position and pitches of a 3D region within an array of bytes.
struct Layout {
  size_t start = 0;
  size_t row_pitch = 0;
  size_t slice_pitch = 0;

  size_t row(size_t y, size_t z) const { return start + y * row_pitch + z * slice_pitch; }
  size_t end(const Size3& size) const { return row(size[1] - 1, size[2] - 1) + size[0]; }
  Size3 origin() const { return {start % row_pitch, start % slice_pitch / row_pitch, start / slice_pitch}; }
};

void copy_rows(const cl_uchar* from, const Layout& source, cl_uchar* to, const Layout& target,
               const Size3& size) {
  for (size_t z = 0; z < size[2]; ++z)
    for (size_t y = 0; y < size[1]; ++y) std::memcpy(to + target.row(y, z), from + source.row(y, z), size[0]);
}

/// Describes the first difference, or returns "" if there is none. EXPECT_EQ on the vectors would print
/// millions of bytes.
std::string difference(const ByteVector& got, const ByteVector& expected) {
  if (got == expected) return "";
  return "byte " + std::to_string(std::ranges::mismatch(got, expected).in1 - got.begin()) + " is wrong";
}

class RandomTransfers : public Api {
 protected:
  void repeat(const std::function<void()>& trial) {
    const std::optional<std::string> asked = environment_variable("WEFT_TEST_TRANSFERS");
    for (int seed = 0, count = asked ? std::stoi(*asked) : rounds(120, 1000); seed < count && !HasFailure();
         ++seed) {
      SCOPED_TRACE(testing::Message() << "seed " << seed);
      random_.seed(seed);
      trial();
    }
  }

  size_t random_below(size_t count) { return random_() % count; }

  /// Returns a random multiple of `unit`. Most sizes are close to a threshold at which some device changes
  /// its method: a fill's block size, CUDA's limit for inline copies, the limit for running inside the
  /// enqueue call, one thread's share of a copy, and the sizes for staged copies and their chunks.
  size_t random_size(size_t unit) {
    constexpr size_t thresholds[] = {4 << 10,   64 << 10, 64 << 10, 128 << 10,
                                     256 << 10, 1 << 20,  2 << 20,  3 << 20};
    size_t size = random_below(3) == 0 ? random_below(size_t{2} << random_below(22))
                                       : thresholds[random_below(std::size(thresholds))];
    if (random_below(40) == 0) size = (8 << 20) + random_below(2) * random_below(8 << 20);
    if (random_below(300) == 0 && sizeof(void*) == 8)
      size = (128 << 20) + random_below(2) * random_below(16 << 20);
    return (std::max<size_t>(size / unit + random_below(7), 4) - 3) * unit;
  }
  size_t random_offset(size_t unit) {
    return random_below(3) == 0 ? 0 : random_below(random_below(2) == 0 ? 8 : 300) * unit;
  }

  /// Returns random bytes with a period of 65,521. That is prime, so it divides no block size that a device
  /// uses.
  ByteVector random_bytes(size_t size) {
    ByteVector bytes(size);
    size_t done = std::min<size_t>(size, 65521);
    for (size_t i = 0; i < done; ++i) bytes[i] = static_cast<cl_uchar>(random_());
    for (; done < size; done *= 2) std::memcpy(&bytes[done], bytes.data(), std::min(done, size - done));
    return bytes;
  }

  /// Returns a random fill pattern. Some patterns have a shorter period, which lets a device fill by bytes or
  /// words.
  ByteVector random_pattern(size_t size) {
    ByteVector pattern = random_bytes(size);
    const size_t period = random_below(2) == 0 ? size : size_t{1} << random_below(4);
    for (size_t i = period; i < size; ++i) pattern[i] = pattern[i - period];
    return pattern;
  }

  Layout random_layout(const Size3& size, size_t unit, bool whole_rows) {
    Layout layout{random_offset(unit), size[0] + random_offset(unit)};
    layout.slice_pitch = (size[1] + random_below(2) * random_below(3)) * layout.row_pitch +
                         (whole_rows ? 0 : random_offset(unit));
    return layout;
  }

  /// Copies `bytes` into host memory for a transfer. At random, that is ordinary heap memory or a mapped
  /// buffer in pinned memory.
  std::shared_ptr<cl_uchar> host_copy_of(const ByteVector& bytes) {
    if (random_below(3) != 0) {
      const auto copy = std::make_shared<ByteVector>(bytes);
      return {copy, copy->data()};
    }
    const Memory pinned = new_buffer(CL_MEM_ALLOC_HOST_PTR, bytes.size());
    void* mapped = create(clEnqueueMapBuffer, queue(), pinned, CL_TRUE, CL_MAP_WRITE, 0, bytes.size(), 0,
                          nullptr, nullptr);
    std::memcpy(mapped, bytes.data(), bytes.size());
    return {static_cast<cl_uchar*>(mapped), [pinned, queue = queue()](void* address) {
              clEnqueueUnmapMemObject(queue, pinned, address, 0, nullptr, nullptr);
            }};
  }
  static ByteVector bytes_at(const std::shared_ptr<cl_uchar>& host, size_t size) {
    return {host.get(), host.get() + size};
  }

  /// An image with unsigned integer channels. `bytes` holds its expected pixels, tightly packed.
  struct TestImage {
    Memory image;
    size_t pixel_bytes;
    size_t channel_bytes;
    Size3 extent;
    ByteVector bytes;

    Layout layout(const Size3& origin) const {
      const Layout whole{0, extent[0] * pixel_bytes, extent[0] * extent[1] * pixel_bytes};
      return {whole.row(origin[1], origin[2]) + origin[0] * pixel_bytes, whole.row_pitch, whole.slice_pitch};
    }
    Size3 in_bytes(const Size3& region) const { return {region[0] * pixel_bytes, region[1], region[2]}; }
  };

  TestImage random_image() {
    const size_t order = random_below(3), type = random_below(3), shape = random_below(3);
    const cl_image_format format{
        std::array<cl_uint, 3>{CL_R, CL_RG, CL_RGBA}[order],
        std::array<cl_uint, 3>{CL_UNSIGNED_INT8, CL_UNSIGNED_INT16, CL_UNSIGNED_INT32}[type]};
    const Size3 extent = shape == 0
                             ? Size3{1 + random_below(size_t{4} << random_below(13)), 1 + random_below(20), 1}
                             : Size3{1 + random_below(200), 1 + random_below(50), 2 + random_below(8)};
    cl_image_desc description{};
    description.image_type = std::array<cl_uint, 3>{CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE2D_ARRAY,
                                                    CL_MEM_OBJECT_IMAGE3D}[shape];
    description.image_width = extent[0];
    description.image_height = extent[1];
    description.image_depth = description.image_array_size = extent[2];
    const size_t pixel_bytes = size_t{1} << (order + type);
    ByteVector bytes = random_bytes(extent[0] * extent[1] * extent[2] * pixel_bytes);
    Memory image(create(clCreateImage, context(), CL_MEM_COPY_HOST_PTR, &format, &description, bytes.data()));
    return {std::move(image), pixel_bytes, size_t{1} << type, extent, std::move(bytes)};
  }

  /// Returns a random origin and region within an image of this size.
  std::pair<Size3, Size3> random_part(const Size3& extent) {
    Size3 origin{}, region = extent;
    for (size_t i = 0; i < 3; ++i) {
      if (random_below(3) == 0) continue;
      origin[i] = random_below(extent[i]);
      region[i] = 1 + random_below(extent[i] - origin[i]);
    }
    return {origin, region};
  }

  ByteVector pixels_of(const TestImage& image) const {
    ByteVector got(image.bytes.size());
    check(clEnqueueReadImage(queue(), image.image, CL_TRUE, Size3{}.data(), image.extent.data(), 0, 0,
                             got.data(), 0, nullptr, nullptr));
    return got;
  }

 private:
  std::mt19937 random_;
};
WEFT_ON_EVERY_DEVICE(RandomTransfers);

TEST_P(RandomTransfers, FillBuffers) {
  repeat([&] {
    const ByteVector pattern = random_pattern(size_t{1} << random_below(random_below(2) == 0 ? 3 : 8));
    const size_t size = random_size(pattern.size()), offset = random_offset(pattern.size());
    ByteVector expected = random_bytes(offset + size + random_offset(1));
    const Memory data = buffer_of(expected);
    check(clEnqueueFillBuffer(queue(), data, pattern.data(), pattern.size(), offset, size, 0, nullptr,
                              nullptr));
    cl_uchar* filled = &expected[offset];
    std::ranges::copy(pattern, filled);
    for (size_t done = pattern.size(); done < size; done *= 2)
      std::memcpy(filled + done, filled, std::min(done, size - done));
    EXPECT_EQ(difference(read<cl_uchar>(data), expected), "")
        << size << " bytes at offset " << offset << ", pattern size " << pattern.size();
  });
}

TEST_P(RandomTransfers, WriteCopyAndReadRanges) {
  repeat([&] {
    const size_t size = random_size(1);
    const std::array at{random_offset(1), random_offset(1), random_offset(1), random_offset(1)};
    std::array<ByteVector, 4> expected;  // Host source, two buffers, host destination.
    for (size_t i = 0; i < 4; ++i) expected[i] = random_bytes(at[i] + size + random_offset(1));
    const auto source = host_copy_of(expected[0]), target = host_copy_of(expected[3]);
    const Memory first = buffer_of(expected[1]), second = buffer_of(expected[2]);
    check(clEnqueueWriteBuffer(queue(), first, random_below(2), at[1], size, source.get() + at[0], 0, nullptr,
                               nullptr));
    check(clEnqueueCopyBuffer(queue(), first, second, at[1], at[2], size, 0, nullptr, nullptr));
    check(clEnqueueReadBuffer(queue(), second, random_below(2), at[2], size, target.get() + at[3], 0, nullptr,
                              nullptr));
    finish();
    for (size_t i = 1; i < 4; ++i) std::memcpy(&expected[i][at[i]], &expected[0][at[0]], size);
    EXPECT_EQ(difference(read<cl_uchar>(first), expected[1]), "") << "writing " << size;
    EXPECT_EQ(difference(read<cl_uchar>(second), expected[2]), "") << "copying " << size;
    EXPECT_EQ(difference(bytes_at(target, expected[3].size()), expected[3]), "") << "reading " << size;
  });
}

TEST_P(RandomTransfers, WriteCopyAndReadRectangles) {
  repeat([&] {
    Size3 size{0, 1 + random_below(size_t{1} << random_below(11)), 1 + random_below(2) * random_below(6)};
    if (random_below(30) == 0) size = {0, 65533 + random_below(7), 1};  // Many GPU limits are near 2^16.
    size[0] = std::max<size_t>(std::min<size_t>(random_size(1), 4 << 20) / (size[1] * size[2]), 1);
    std::array<Layout, 4> at;
    std::array<Size3, 4> origin{};
    std::array<ByteVector, 4> expected;  // Host source, two buffers, host destination.
    for (size_t i = 0; i < 4; ++i) {
      at[i] = random_layout(size, 1, true);
      origin[i] = at[i].origin();
      expected[i] = random_bytes(at[i].end(size) + random_offset(1));
    }
    const auto source = host_copy_of(expected[0]), target = host_copy_of(expected[3]);
    const Memory first = buffer_of(expected[1]), second = buffer_of(expected[2]);
    check(clEnqueueWriteBufferRect(queue(), first, random_below(2), origin[1].data(), origin[0].data(),
                                   size.data(), at[1].row_pitch, at[1].slice_pitch, at[0].row_pitch,
                                   at[0].slice_pitch, source.get(), 0, nullptr, nullptr));
    check(clEnqueueCopyBufferRect(queue(), first, second, origin[1].data(), origin[2].data(), size.data(),
                                  at[1].row_pitch, at[1].slice_pitch, at[2].row_pitch, at[2].slice_pitch, 0,
                                  nullptr, nullptr));
    check(clEnqueueReadBufferRect(queue(), second, random_below(2), origin[2].data(), origin[3].data(),
                                  size.data(), at[2].row_pitch, at[2].slice_pitch, at[3].row_pitch,
                                  at[3].slice_pitch, target.get(), 0, nullptr, nullptr));
    finish();
    for (size_t i = 1; i < 4; ++i) copy_rows(expected[0].data(), at[0], expected[i].data(), at[i], size);
    EXPECT_EQ(difference(read<cl_uchar>(first), expected[1]), "") << "writing";
    EXPECT_EQ(difference(read<cl_uchar>(second), expected[2]), "") << "copying";
    EXPECT_EQ(difference(bytes_at(target, expected[3].size()), expected[3]), "") << "reading";
  });
}

TEST_P(RandomTransfers, FillImages) {
  WEFT_NEEDS(has("__opencl_c_images"));
  repeat([&] {
    TestImage image = random_image();
    const auto [origin, region] = random_part(image.extent);
    const ByteVector pixel = random_pattern(image.pixel_bytes);
    std::array<cl_uint, 4> colour{};
    for (size_t i = 0; i < pixel.size(); ++i)
      colour[i / image.channel_bytes] |= cl_uint{pixel[i]} << i % image.channel_bytes * 8;
    check(clEnqueueFillImage(queue(), image.image, colour.data(), origin.data(), region.data(), 0, nullptr,
                             nullptr));
    ByteVector row;
    for (size_t x = 0; x < region[0]; ++x) row.insert(row.end(), pixel.begin(), pixel.end());
    copy_rows(row.data(), {}, image.bytes.data(), image.layout(origin), image.in_bytes(region));
    EXPECT_EQ(difference(pixels_of(image), image.bytes), "");
  });
}

TEST_P(RandomTransfers, WriteAndReadImages) {
  WEFT_NEEDS(has("__opencl_c_images"));
  repeat([&] {
    TestImage image = random_image();
    const auto [origin, region] = random_part(image.extent);
    const Size3 size = image.in_bytes(region);
    const Layout from = random_layout(size, image.pixel_bytes, false),
                 to = random_layout(size, image.pixel_bytes, false);
    const size_t has_slices = image.extent[2] > 1 ? 1 : 0;
    const ByteVector written = random_bytes(from.end(size));
    ByteVector expected = random_bytes(to.end(size) + random_offset(1));
    const auto source = host_copy_of(written), target = host_copy_of(expected);
    check(clEnqueueWriteImage(queue(), image.image, random_below(2), origin.data(), region.data(),
                              from.row_pitch, has_slices * from.slice_pitch, source.get() + from.start, 0,
                              nullptr, nullptr));
    check(clEnqueueReadImage(queue(), image.image, random_below(2), origin.data(), region.data(),
                             to.row_pitch, has_slices * to.slice_pitch, target.get() + to.start, 0, nullptr,
                             nullptr));
    copy_rows(written.data(), from, image.bytes.data(), image.layout(origin), size);
    copy_rows(written.data(), from, expected.data(), to, size);
    EXPECT_EQ(difference(pixels_of(image), image.bytes), "") << "writing";
    EXPECT_EQ(difference(bytes_at(target, expected.size()), expected), "") << "reading";
  });
}

TEST_P(RandomTransfers, MapAdjacentStripsOfAnImageAtOnce) {
  WEFT_NEEDS(has("__opencl_c_images"));
  repeat([&] {
    TestImage image = random_image();
    const size_t strips = std::min<size_t>(image.extent[0], 4);
    const Size3 region{image.extent[0] / strips, image.extent[1], image.extent[2]},
        size = image.in_bytes(region);
    std::vector<void*> mapped(strips);
    const auto toggle = [&](size_t strip) {
      if (void* address = std::exchange(mapped[strip], nullptr))
        return check(clEnqueueUnmapMemObject(queue(), image.image, address, 0, nullptr, nullptr));
      const Size3 origin{strip * region[0], 0, 0};
      Layout layout;
      mapped[strip] =
          create(clEnqueueMapImage, queue(), image.image, CL_TRUE,
                 random_below(2) == 0 ? CL_MAP_WRITE : CL_MAP_WRITE_INVALIDATE_REGION, origin.data(),
                 region.data(), &layout.row_pitch, &layout.slice_pitch, 0, nullptr, nullptr);
      const ByteVector row = random_bytes(size[0]);
      copy_rows(row.data(), {}, static_cast<cl_uchar*>(mapped[strip]), layout, size);
      copy_rows(row.data(), {}, image.bytes.data(), image.layout(origin), size);
    };
    for (int step = 0; step < 8; ++step) toggle(random_below(strips));
    for (size_t strip = 0; strip < strips; ++strip)
      if (mapped[strip] != nullptr) toggle(strip);
    EXPECT_EQ(difference(pixels_of(image), image.bytes), "");
  });
}

}  // namespace
}  // namespace weft::test

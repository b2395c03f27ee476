// Tests reading, writing, copying, filling and mapping images.
#include <cmath>

#include "images.h"

namespace weft::test {
namespace {

class ImageTransfers : public ImageApi {
 protected:
  /// Returns a 4x3 image whose pixels hold 0 to 11, in row-major order.
  Memory numbered_image() const {
    return image(one_int, flat(4, 3), CL_MEM_COPY_HOST_PTR, counting(12).data());
  }

  cl_int copy(cl_mem source, const Size3& from, cl_mem target, const Size3& to, const Size3& region) const {
    return clEnqueueCopyImage(queue(), source, target, from.data(), to.data(), region.data(), 0, nullptr,
                              nullptr);
  }
  cl_int fill(cl_mem image, const void* colour, const Size3& origin, const Size3& region) const {
    return clEnqueueFillImage(queue(), image, colour, origin.data(), region.data(), 0, nullptr, nullptr);
  }

  /// Fills a one-pixel image with `colour`, and returns the channel values that were stored.
  template <class Channel, class Colour>
  std::vector<Channel> channels_after_fill(const cl_image_format& format,
                                           const std::array<Colour, 4>& colour) const {
    const Memory pixel = image(format, flat(1, 1));
    check(fill(pixel, colour.data(), {}, {1, 1, 1}));
    return read_pixels<Channel>(pixel, {1, 1, 1});
  }
};
WEFT_ON_DEVICES_WITH("__opencl_c_images", ImageTransfers);

TEST_P(ImageTransfers, WritesAndReadsFollowTheHostsPitch) {
  const Memory target = numbered_image();
  const Size3 origin{1, 1, 0}, region{2, 2, 1};
  const std::vector<int> host = {20, 21, -1, 22, 23};
  check(clEnqueueWriteImage(queue(), target, CL_FALSE, origin.data(), region.data(), 12, 0, host.data(), 0,
                            nullptr, nullptr));
  EXPECT_THAT(read_pixels<int>(target, {4, 3, 1}), ElementsAre(0, 1, 2, 3, 4, 20, 21, 7, 8, 22, 23, 11));
  std::vector<int> back(5, -1);
  check(clEnqueueReadImage(queue(), target, CL_TRUE, origin.data(), region.data(), 12, 0, back.data(), 0,
                           nullptr, nullptr));
  EXPECT_EQ(back, host);
}

TEST_P(ImageTransfers, CopiesWorkBetweenImageTypes) {
  const Memory lines =
      image(one_int, {.image_type = CL_MEM_OBJECT_IMAGE1D_ARRAY, .image_width = 2, .image_array_size = 3},
            CL_MEM_COPY_HOST_PTR, std::vector<int>(6).data());
  check(copy(numbered_image(), {1, 2, 0}, lines, {0, 1, 0}, {2, 1, 1}));
  EXPECT_THAT(read_pixels<int>(lines, {2, 3, 1}), ElementsAre(0, 0, 9, 10, 0, 0));

  const Memory volume = image(
      one_int, {.image_type = CL_MEM_OBJECT_IMAGE3D, .image_width = 2, .image_height = 2, .image_depth = 2},
      CL_MEM_COPY_HOST_PTR, std::vector<int>(8).data());
  check(copy(numbered_image(), {2, 0, 0}, volume, {0, 0, 1}, {2, 2, 1}));
  EXPECT_THAT(read_pixels<int>(volume, {2, 2, 2}), ElementsAre(0, 0, 0, 0, 2, 3, 6, 7));
}

TEST_P(ImageTransfers, CopiesToAndFromBuffersAreTightlyPacked) {
  const Memory picture = numbered_image();
  const Memory packed = buffer<int>(5);
  const Size3 corner{}, inside{2, 1, 0}, region{2, 2, 1};
  check(clEnqueueCopyImageToBuffer(queue(), picture, packed, inside.data(), region.data(), 4, 0, nullptr,
                                   nullptr));
  EXPECT_THAT(read<int>(packed), ElementsAre(0, 6, 7, 10, 11));
  check(clEnqueueCopyBufferToImage(queue(), packed, picture, 4, corner.data(), region.data(), 0, nullptr,
                                   nullptr));
  EXPECT_THAT(read_pixels<int>(picture, {3, 2, 1}), ElementsAre(6, 7, 2, 10, 11, 6));
  EXPECT_REFUSED(clEnqueueCopyBufferToImage(queue(), packed, picture, 8, corner.data(), region.data(), 0,
                                            nullptr, nullptr),
                 CL_INVALID_VALUE);
}

TEST_P(ImageTransfers, FillsRoundAndSaturateAsKernelsDo) {
  EXPECT_THAT(channels_after_fill<cl_uchar>(rgba_bytes, std::array{0.999F, 0.5F, -1.F, 2.F}),
              ElementsAre(255, 128, 0, 255));
  EXPECT_THAT(channels_after_fill<cl_uchar>({CL_BGRA, CL_UNORM_INT8}, std::array{1.F, NAN, 0.2F, 0.4F}),
              ElementsAre(51, 0, 255, 102));
  EXPECT_THAT(channels_after_fill<cl_short>({CL_RG, CL_SNORM_INT16}, std::array{-1.F, 7.F, 0.F, 0.F}),
              ElementsAre(-32767, 32767));
  EXPECT_THAT(channels_after_fill<cl_char>({CL_RGBA, CL_SIGNED_INT8}, std::array{-200, 200, -5, 5}),
              ElementsAre(-128, 127, -5, 5));
  EXPECT_THAT(
      channels_after_fill<cl_half>({CL_RGBA, CL_HALF_FLOAT}, std::array{1.F, -2.F, 0x1p-24F, INFINITY}),
      ElementsAre(0x3C00, 0xC000, 1, 0x7C00));
}

TEST_P(ImageTransfers, FillsStayInsideTheirRegion) {
  const Memory picture = numbered_image();
  const cl_int4 colour = {{-1}};
  check(fill(picture, &colour, {1, 1, 0}, {2, 2, 1}));
  EXPECT_THAT(read_pixels<int>(picture, {4, 3, 1}), ElementsAre(0, 1, 2, 3, 4, -1, -1, 7, 8, -1, -1, 11));
}

TEST_P(ImageTransfers, MappingReturnsThePitches) {
  const Memory picture = numbered_image();
  const Size3 origin{1, 1, 0}, region{2, 2, 1};
  size_t row_pitch = 0, slice_pitch = 1;
  auto* pixels =
      static_cast<int*>(create(clEnqueueMapImage, queue(), picture, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                               origin.data(), region.data(), &row_pitch, &slice_pitch, 0, nullptr, nullptr));
  EXPECT_EQ(slice_pitch, 0U);
  EXPECT_EQ(std::exchange(pixels[row_pitch / sizeof(int) + 1], -1), 10);
  check(clEnqueueUnmapMemObject(queue(), picture, pixels, 0, nullptr, nullptr));
  EXPECT_THAT(read_pixels<int>(picture, region, origin), ElementsAre(5, 6, 9, -1));
}

TEST_P(ImageTransfers, RefuseBadArguments) {
  const Memory picture = numbered_image();
  const cl_int4 colour{};
  EXPECT_REFUSED(fill(picture, &colour, {3, 0, 0}, {2, 1, 1}), CL_INVALID_VALUE);
  EXPECT_REFUSED(fill(picture, &colour, {SIZE_MAX, 0, 0}, {2, 1, 1}), CL_INVALID_VALUE);
  EXPECT_REFUSED(fill(picture, &colour, {0, 0, 1}, {1, 1, 1}), CL_INVALID_VALUE);
  EXPECT_REFUSED(fill(picture, &colour, {}, {1, 1, 0}), CL_INVALID_VALUE);
  EXPECT_REFUSED(fill(picture, nullptr, {}, {1, 1, 1}), CL_INVALID_VALUE);
  EXPECT_REFUSED(fill(buffer<int>(4), &colour, {}, {1, 1, 1}), CL_INVALID_MEM_OBJECT);
  EXPECT_REFUSED(copy(picture, {}, image(rgba_bytes, flat(4, 3)), {}, {1, 1, 1}), CL_IMAGE_FORMAT_MISMATCH);
  EXPECT_REFUSED(copy(picture, {}, picture, {1, 1, 0}, {2, 2, 1}), CL_MEM_COPY_OVERLAP);
  EXPECT_EQ(copy(picture, {}, picture, {2, 0, 0}, {2, 3, 1}), CL_SUCCESS);
  int host = 0;
  EXPECT_REFUSED(clEnqueueReadBuffer(queue(), picture, CL_TRUE, 0, 4, &host, 0, nullptr, nullptr),
                 CL_INVALID_MEM_OBJECT);
}

}  // namespace
}  // namespace weft::test

#include <cmath>

#include "images.h"

namespace weft::test {
namespace {

using testing::ElementsAre;
using testing::FloatEq;
using testing::FloatNear;
using testing::Pointwise;

class ImageFormats : public Images {
 protected:
  static constexpr cl_image_desc one_pixel = {
      .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 1, .image_height = 1};

  /// Returns the colour that `read_image<suffix>` reads at (x, 0) from a one-pixel image with these channel
  /// values.
  template <class Colour, class Channel>
  std::vector<Colour> decode(const std::string& suffix, cl_image_format format,
                             const std::vector<Channel>& channels, int x = 0) const {
    const Memory out = buffer<Colour>(4);
    run(kernel_of(
            "constant sampler_t border = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;"
            "kernel void k(read_only image2d_t image, int x, global int4* out) { *out = as_int4(read_image" +
            suffix + "(image, border, (int2)(x, 0))); }"),
        {{1}}, image_of(format, one_pixel, channels), x, out);
    return read<Colour>(out);
  }

  /// Returns the channel values that `write_image<suffix>` stores for `colour`.
  template <class Channel>
  std::vector<Channel> encode(const std::string& suffix, cl_image_format format, const std::string& colour,
                              size_t count = 4) const {
    std::vector<Channel> channels(count);
    const Memory image = image_of(format, one_pixel, channels);
    run(kernel_of("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nkernel void k(write_only image2d_t image) "
                  "{ write_image" +
                  suffix + "(image, (int2)0, " + colour + "); }"),
        {{1}}, image);
    const size_t origin[] = {0, 0, 0};
    const size_t region[] = {1, 1, 1};
    check(clEnqueueReadImage(queue(), image, CL_TRUE, origin, region, 0, 0, channels.data(), 0, nullptr,
                             nullptr));
    return channels;
  }
};
WEFT_ON_EVERY_DEVICE(ImageFormats);

TEST_P(ImageFormats, NormalisedChannelsAreExactAtTheEndsOfTheirRange) {
  EXPECT_THAT((decode<float, uint8_t>("f", {CL_RGBA, CL_UNORM_INT8}, {0, 255, 51, 1})),
              ElementsAre(0, 1, FloatEq(0.2F), FloatEq(1 / 255.F)));
  EXPECT_THAT((decode<float, uint16_t>("f", {CL_RGBA, CL_UNORM_INT16}, {0, 65535, 13107, 0})),
              ElementsAre(0, 1, FloatEq(0.2F), 0));
  EXPECT_THAT((decode<float, int8_t>("f", {CL_RGBA, CL_SNORM_INT8}, {-128, -127, 0, 127})),
              ElementsAre(-1, -1, 0, 1));
  EXPECT_THAT((decode<float, int16_t>("f", {CL_RGBA, CL_SNORM_INT16}, {-32768, 32767, 0, -32767})),
              ElementsAre(-1, 1, 0, -1));
}

TEST_P(ImageFormats, HalfAndIntegerChannelsKeepTheirValues) {
  EXPECT_THAT((decode<float, uint16_t>("f", {CL_RGBA, CL_HALF_FLOAT}, {0x3c00, 0xc100, 1, 0x7c00})),
              ElementsAre(1, -2.5, 0x1p-24, INFINITY));
  EXPECT_THAT((decode<int, int8_t>("i", {CL_RGBA, CL_SIGNED_INT8}, {-128, 127, -1, 5})),
              ElementsAre(-128, 127, -1, 5));
  EXPECT_THAT((decode<int, int16_t>("i", {CL_RG, CL_SIGNED_INT16}, {-300, 400})),
              ElementsAre(-300, 400, 0, 1));
  EXPECT_THAT((decode<uint32_t, uint32_t>("ui", {CL_R, CL_UNSIGNED_INT32}, {0xfffffffe})),
              ElementsAre(0xfffffffe, 0, 0, 1));
}

TEST_P(ImageFormats, EachChannelOrderHasTheRightLayoutAndBorderColour) {
  struct Case {
    cl_channel_order order;
    std::vector<int> in_memory;  ///< The stored channels for the colour (1, 2, 3, 4).
    std::vector<int> read;
    int border_alpha;
  };
  for (const Case& test : std::vector<Case>{{CL_R, {1}, {1, 0, 0, 255}, 1},
                                            {CL_A, {4}, {0, 0, 0, 4}, 0},
                                            {CL_RG, {1, 2}, {1, 2, 0, 255}, 1},
                                            {CL_RGBA, {1, 2, 3, 4}, {1, 2, 3, 4}, 0},
                                            {CL_BGRA, {3, 2, 1, 4}, {1, 2, 3, 4}, 0},
                                            {CL_ARGB, {4, 1, 2, 3}, {1, 2, 3, 4}, 0},
                                            {CL_INTENSITY, {1}, {1, 1, 1, 1}, 0},
                                            {CL_LUMINANCE, {1}, {1, 1, 1, 255}, 1}}) {
    SCOPED_TRACE(test.order);
    const cl_image_format format = {test.order, CL_UNORM_INT8};
    const std::vector<uint8_t> channels(test.in_memory.begin(), test.in_memory.end());
    std::vector<float> colour(test.read.begin(), test.read.end());
    for (float& channel : colour) channel /= 255;
    EXPECT_THAT(decode<float>("f", format, channels), Pointwise(FloatEq(), colour));
    EXPECT_THAT(decode<float>("f", format, channels, -1), ElementsAre(0, 0, 0, test.border_alpha));
    EXPECT_EQ(encode<uint8_t>("f", format, "(float4)(1, 2, 3, 4) / 255", channels.size()), channels);
  }
}

TEST_P(ImageFormats, SrgbIsLinearisedExceptForAlpha) {
  EXPECT_THAT((decode<float, uint8_t>("f", {CL_sRGBA, CL_UNORM_INT8}, {5, 128, 255, 51})),
              ElementsAre(FloatNear(0.0015176F, 1e-6), FloatNear(0.2158605F, 1e-6), 1, FloatEq(0.2F)));
}

TEST_P(ImageFormats, WritesRoundToNearestAndSaturate) {
  EXPECT_THAT(encode<uint8_t>("f", {CL_RGBA, CL_UNORM_INT8}, "(float4)(0.999f, 0.5f, -1, 2)"),
              ElementsAre(255, 128, 0, 255));
  EXPECT_THAT(encode<int16_t>("f", {CL_RGBA, CL_SNORM_INT16}, "(float4)(NAN, -1, -9, INFINITY)"),
              ElementsAre(0, -32767, -32768, 32767));
  EXPECT_THAT(encode<int8_t>("i", {CL_RGBA, CL_SIGNED_INT8}, "(int4)(-500, 500, -3, 3)"),
              ElementsAre(-128, 127, -3, 3));
  EXPECT_THAT(encode<uint16_t>("ui", {CL_RGBA, CL_UNSIGNED_INT16}, "(uint4)(UINT_MAX, 65536, 7, 0)"),
              ElementsAre(65535, 65535, 7, 0));
  EXPECT_THAT(encode<uint16_t>("h", {CL_RGBA, CL_HALF_FLOAT}, "(half4)(1, -2.5h, 0, 65504)"),
              ElementsAre(0x3c00, 0xc100, 0, 0x7bff));
}

TEST_P(ImageFormats, ADepthImageCanBeReadAndWrittenInOneKernel) {
  const Memory image = image_of<float>({CL_DEPTH, CL_FLOAT}, one_pixel, {0.25F});
  const Memory out = buffer<float>(3);
  run(kernel_of(R"(kernel void k(read_write image2d_depth_t image, global float* out) {
        write_imagef(image, (int2)0, 3 * read_imagef(image, (int2)0));
        atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
        vstore3((float3)(read_imagef(image, (int2)0), get_image_channel_order(image), get_image_channel_data_type(image)), 0, out);
      })",
                "-cl-std=CL3.0"),
      {{1}}, image, out);
  EXPECT_THAT(read<float>(out), ElementsAre(0.75, CL_DEPTH, CL_FLOAT));
}

}  // namespace
}  // namespace weft::test

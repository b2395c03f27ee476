#include <array>
#include <cmath>
#include <numeric>
#include <random>

#include "images.h"

namespace weft::test {
namespace {

using testing::ElementsAre;
using Point = std::array<float, 4>;

struct Shape {
  const char* type;
  const char* coordinates;  ///< The swizzle that takes this type's coordinates from a float4.
  cl_mem_object_type object;
  int dimensions;
  std::array<size_t, 3> size;  ///< Width, height, and depth or number of array layers.
};

const Shape shapes[] = {
    {"image1d_t", "x", CL_MEM_OBJECT_IMAGE1D, 1, {8, 1, 1}},
    {"image1d_array_t", "xz", CL_MEM_OBJECT_IMAGE1D_ARRAY, 1, {8, 1, 3}},
    {"image2d_t", "xy", CL_MEM_OBJECT_IMAGE2D, 2, {5, 4, 1}},
    {"image2d_array_t", "xyzw", CL_MEM_OBJECT_IMAGE2D_ARRAY, 2, {5, 4, 3}},
    {"image3d_t", "xyzw", CL_MEM_OBJECT_IMAGE3D, 3, {5, 4, 3}},
};

struct Mode {
  cl_bool normalized;
  cl_addressing_mode addressing;
  cl_filter_mode filter;
};

/// Applies an addressing mode to `index`. Returns an index within the image, or -1 for the border colour.
int pixel_at(int index, int size, cl_addressing_mode addressing) {
  const int in_two_periods = (index % (2 * size) + 2 * size) % (2 * size);
  switch (addressing) {
    case CL_ADDRESS_REPEAT: return in_two_periods % size;
    case CL_ADDRESS_MIRRORED_REPEAT: return std::min(in_two_periods, 2 * size - 1 - in_two_periods);
    case CL_ADDRESS_CLAMP_TO_EDGE: return std::clamp(index, 0, size - 1);
    default: return index >= 0 && index < size ? index : -1;
  }
}

/// Returns the pixel indices along one axis that contribute to a sample at `coordinate`, with their weights.
std::vector<std::pair<int, double>> taps(const Shape& shape, const Mode& mode, int axis, double coordinate) {
  const int size = static_cast<int>(shape.size[axis]);
  if (axis >= shape.dimensions) return {{std::clamp<int>(std::lrint(coordinate), 0, size - 1), 1}};
  if (mode.normalized == CL_TRUE) coordinate *= size;
  if (mode.filter == CL_FILTER_NEAREST) return {{pixel_at(std::floor(coordinate), size, mode.addressing), 1}};
  const int first = std::floor(coordinate - 0.5);
  const double weight = coordinate - 0.5 - first;
  return {{pixel_at(first, size, mode.addressing), 1 - weight},
          {pixel_at(first + 1, size, mode.addressing), weight}};
}

/// Returns the expected sample from an image in which each pixel holds its linear index plus 1.
float sample(const Shape& shape, const Mode& mode, const Point& point) {
  double sum = 0;
  for (const auto& [z, z_weight] : taps(shape, mode, 2, point[2])) {
    for (const auto& [y, y_weight] : taps(shape, mode, 1, point[1])) {
      for (const auto& [x, x_weight] : taps(shape, mode, 0, point[0])) {
        if (std::min({x, y, z}) >= 0)
          sum += x_weight * y_weight * z_weight * (1 + x + shape.size[0] * (y + shape.size[1] * z));
      }
    }
  }
  return static_cast<float>(sum);
}

class ImageSampling : public Images {
 protected:
  Memory counting_image(const Shape& shape) const {
    const auto [width, height, depth] = shape.size;
    std::vector<float> pixels(width * height * depth);
    std::iota(pixels.begin(), pixels.end(), 1);
    return image_of({CL_R, CL_FLOAT}, {shape.object, width, height, depth, depth}, pixels);
  }

  std::vector<float> samples_at(const std::vector<Point>& points, const Shape& shape,
                                const Mode& mode) const {
    const Sampler sampler(create(clCreateSampler, context(), mode.normalized, mode.addressing, mode.filter));
    const Memory out = buffer<float>(points.size());
    run(kernel_of(std::string("kernel void k(read_only ") + shape.type +
                  " image, sampler_t sampler, global float4* points, global float* out) {"
                  "out[get_global_id(0)] = read_imagef(image, sampler, points[get_global_id(0)]." +
                  shape.coordinates + ").x; }"),
        {{points.size()}}, counting_image(shape), sampler, buffer_of(points), out);
    return read<float>(out);
  }
};
WEFT_ON_EVERY_DEVICE(ImageSampling);

std::vector<Mode> all_modes() {
  std::vector<Mode> modes;
  for (const cl_filter_mode filter : {CL_FILTER_NEAREST, CL_FILTER_LINEAR}) {
    modes.insert(modes.end(), {{CL_FALSE, CL_ADDRESS_CLAMP, filter},
                               {CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, filter},
                               {CL_TRUE, CL_ADDRESS_CLAMP, filter},
                               {CL_TRUE, CL_ADDRESS_REPEAT, filter},
                               {CL_TRUE, CL_ADDRESS_MIRRORED_REPEAT, filter}});
  }
  return modes;
}

TEST_P(ImageSampling, EveryImageTypeMatchesTheReferenceInEverySamplerMode) {
  std::mt19937 random(1);
  for (const Shape& shape : shapes) {
    for (const Mode& mode : all_modes()) {
      SCOPED_TRACE(testing::Message() << shape.type << std::hex << " " << mode.normalized << " "
                                      << mode.addressing << " " << mode.filter);
      std::vector<Point> points(96);
      std::vector<float> expected;
      for (Point& point : points) {
        // Odd multiples of 1/128 or 1/32 are exact in float, and never lie on a pixel's edge.
        for (float& coordinate : point)
          coordinate =
              (static_cast<int>(random() % 200) * 2 - 99) / (mode.normalized == CL_TRUE ? 128.F : 32.F);
        expected.push_back(sample(shape, mode, point));
      }
      // A texture unit's weights have eight bits.
      const float tolerance = is_nvidia() && mode.filter == CL_FILTER_LINEAR ? 60.F / 256 : 1e-4F;
      EXPECT_THAT(samples_at(points, shape, mode),
                  testing::Pointwise(testing::FloatNear(tolerance), expected));
    }
  }
}

TEST_P(ImageSampling, AFilterSeesEveryWrite) {
  for (const Shape& shape :
       {shapes[4], shapes[2], Shape{"image2d_t", "xy", CL_MEM_OBJECT_IMAGE2D, 2, {16, 4, 1}}}) {
    const std::string options =
        std::string("-cl-std=CL3.0 -DIMAGE=") + shape.type + " -DAT=" + shape.coordinates;
    const Kernel writer = kernel_of(
        "kernel void k(write_only IMAGE image, float x) { write_imagef(image, ((int4)0).AT, x); }", options);
    const Kernel reader = kernel_of(R"(kernel void k(read_only IMAGE image, global float* out) {
        const sampler_t smooth = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
        *out = read_imagef(image, smooth, ((float4)(1, 0.5f, 0.5f, 0)).AT).x;
      })",
                                    options);
    const Memory image = counting_image(shape);
    const Memory out = buffer<float>(1);
    const auto expect_filtered = [&](float expected) {
      for (int reads = 0; reads < 5; ++reads) {
        run(reader, {{1}}, image, out);
        EXPECT_THAT(read<float>(out), ElementsAre(expected)) << shape.type << " " << reads;
      }
    };
    expect_filtered(1.5F);
    run(writer, {{1}}, image, 8.F);
    expect_filtered(5);

    const size_t origin[3]{};
    const size_t region[]{1, 1, 1};
    size_t pitches[2];
    auto* pixel = static_cast<float*>(create(clEnqueueMapImage, queue(), image, CL_TRUE, CL_MAP_WRITE, origin,
                                             region, &pitches[0], &pitches[1], 0, nullptr, nullptr));
    *pixel = 20;
    check(clEnqueueUnmapMemObject(queue(), image, pixel, 0, nullptr, nullptr));
    expect_filtered(11);
  }
}

TEST_P(ImageSampling, AFilterKeepsEachFormatsChannels) {
  const Kernel kernel = kernel_of(R"(kernel void k(read_only image2d_t image, global float4* out) {
      const sampler_t smooth = CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR, sharp = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
      const int x = get_global_id(0) - 1;
      out[x + 1] = read_imagef(image, smooth, (float2)(x + 1, 1.5f)) -
                   (read_imagef(image, sharp, (int2)(x, 1)) + read_imagef(image, sharp, (int2)(x + 1, 1))) / 2;
    })");
  std::mt19937 random(1);
  std::vector<uint8_t> bytes(32 * 2 * 16);
  std::ranges::generate(bytes, [&] { return random() & 0xbb; });  // As reals, these are all below 2.
  const Memory differences = buffer<float>(4 * 33);
  for (const cl_channel_order order : {CL_R, CL_A, CL_RG, CL_RGBA, CL_BGRA, CL_LUMINANCE}) {
    for (const cl_channel_type type :
         {CL_UNORM_INT8, CL_SNORM_INT8, CL_UNORM_INT16, CL_SNORM_INT16, CL_HALF_FLOAT, CL_FLOAT}) {
      if (order == CL_BGRA && type != CL_UNORM_INT8) continue;
      for (const size_t width : {31, 32}) {
        run(kernel, {{33}}, image_of({order, type}, {CL_MEM_OBJECT_IMAGE2D, width, 2}, bytes), differences);
        EXPECT_THAT(read<float>(differences), testing::Each(testing::FloatNear(0, 5e-3)))
            << std::hex << order << " " << type << " " << width;
      }
    }
  }
}

TEST_P(ImageSampling, HugeAndNanCoordinatesStayInsideTheImage) {
  const std::vector<Point> points = {
      {1e30F, 1e30F, 1e30F}, {-1e30F, -INFINITY, -3e9F}, {NAN, NAN, NAN}, {INFINITY, 3e9F, INFINITY}};
  for (const Mode& mode : all_modes()) {
    EXPECT_THAT(samples_at(points, shapes[3], mode),
                testing::Each(testing::AllOf(testing::Ge(0), testing::Le(60))));
  }
}

TEST_P(ImageSampling, IntegerCoordinatesNeverAccessOutsideTheImage) {
  const Memory image = counting_image(shapes[4]);
  const Memory out = buffer<float>(8);
  run(kernel_of(R"(kernel void k(write_only image3d_t image) {
        write_imagef(image, (int4)((int)get_global_id(0) - 4, 2, 1, 0), -1.0f);
      })",
                "-cl-std=CL3.0"),
      {{16}}, image);
  run(kernel_of(R"(kernel void k(read_only image3d_t image, global float* out) {
        const sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
        vstore4((float4)(read_imagef(image, (int4)(4, 1, 1, 0)).x, read_imagef(image, (int4)(0, 2, 1, 0)).x,
                         read_imagef(image, (int4)(0, 3, 1, 0)).x, read_imagef(image, edge, (int4)(99, -1, 1 << 30, 0)).x), 0, out);
        vstore4(convert_float4(get_image_dim(image)), 1, out);
      })"),
      {{1}}, image, out);
  EXPECT_THAT(read<float>(out), ElementsAre(30, -1, 36, 45, 5, 4, 3, 0));
}

}  // namespace
}  // namespace weft::test

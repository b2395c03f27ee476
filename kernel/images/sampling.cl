// Addressing and filtering, as in the section "Image Addressing and Filtering" of the OpenCL C specification.
// Each function computes all three axes, and the optimiser removes the code for axes that an image does not
// have.
#include "image.h"

/// Converts a sampler's coordinates to pixel units. The repeating modes are wrapped into the image.
static float3 to_pixels(Image image, uint sampler, float3 point) {
  const float3 size = __builtin_convertvector(size_of(image), float3);
  if (addressing(sampler) == CLK_ADDRESS_REPEAT) point -= floor(point);
  if (addressing(sampler) == CLK_ADDRESS_MIRRORED_REPEAT) point = fabs(point - 2.0f * rint(0.5f * point));
  if (sampler & CLK_NORMALIZED_COORDS_TRUE) point *= size;
  // Clamping to one pixel outside the image changes no result, and makes huge values and NaNs safe to convert
  // to integers.
  point = point > -1.0f ? point : -1.0f;
  return point < size + 1.0f ? point : size + 1.0f;
}

PRUNED Texel __image_texel_at(Image image, uint format, uint sampler, int dimensions, int3 point, int layer) {
  const int3 size = size_of(image);
  if (addressing(sampler) == CLK_ADDRESS_REPEAT) point += point < 0 ? size : point >= size ? -size : 0;
  // With CLK_ADDRESS_NONE, a read outside the image is undefined. It gets the border colour instead of
  // crashing.
  const bool has_border = addressing(sampler) == CLK_ADDRESS_CLAMP || addressing(sampler) == CLK_ADDRESS_NONE;
  if (!has_border) point = __builtin_elementwise_min(__builtin_elementwise_max(point, (int3)0), size - 1);
  const int3 position = (int3)(point.x, dimensions > 1 ? point.y : 0, dimensions > 2 ? point.z : layer);
  if (addressing(sampler) == CLK_ADDRESS_NONE && !contains(image, position))
    __weft_outside_image(image, position.x, position.y, position.z, false);
  return __image_load(image, format, position, !has_border);
}

PRUNED Texel __image_texel_near(Image image, uint format, uint sampler, int dimensions, float3 point,
                                int layer) {
  const int3 pixel = __builtin_convertvector(floor(to_pixels(image, sampler, point)), int3);
  return __image_texel_at(image, format, sampler, dimensions, pixel, layer);
}

static float4 blend(float4 first, float4 second, float weight) {
#pragma OPENCL FP_CONTRACT ON
  return (1.0f - weight) * first + weight * second;
}

/// Defines a function that interpolates between the results of `inner` at `corner` and at the next pixel
/// along `axis`, if the image has that axis.
#define DEFINE_BLEND(name, inner, axis)                                                                     \
  static PRUNED float4 name(Image image, uint format, uint sampler, int dimensions, int3 corner, int layer, \
                            float3 weights) {                                                               \
    const float4 first = inner(image, format, sampler, dimensions, corner, layer, weights);                 \
    if (dimensions <= axis) return first;                                                                   \
    ++corner[axis];                                                                                         \
    return blend(first, inner(image, format, sampler, dimensions, corner, layer, weights), weights[axis]);  \
  }

static float4 colour_at(Image image, uint format, uint sampler, int dimensions, int3 point, int layer,
                        float3) {
  return __image_decode_float(format, __image_texel_at(image, format, sampler, dimensions, point, layer));
}

DEFINE_BLEND(blend_row, colour_at, 0)
DEFINE_BLEND(blend_square, blend_row, 1)
DEFINE_BLEND(blend_cube, blend_square, 2)

PRUNED float4 __image_interpolate(Image image, uint format, uint sampler, int dimensions, float3 point,
                                  int layer) {
  if (!(sampler & CLK_FILTER_LINEAR)) {
    return __image_decode_float(format, __image_texel_near(image, format, sampler, dimensions, point, layer));
  }
  // Even with coordinates inside the image, linear filtering reads the pixel past the edge, with a small
  // weight.
  if (addressing(sampler) == CLK_ADDRESS_NONE) sampler |= CLK_ADDRESS_CLAMP_TO_EDGE;
  const float3 centred = to_pixels(image, sampler, point) - 0.5f;
  const float3 corner = floor(centred);
  return blend_cube(image, format, sampler, dimensions, __builtin_convertvector(corner, int3), layer,
                    centred - corner);
}

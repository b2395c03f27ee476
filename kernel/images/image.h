// Declarations that the built-ins for all image types share.
//
// In a specialised kernel, `format`, `sampler` and `dimensions` are constants. They are passed down to PRUNED
// functions, so that only the code for one format and one sampler is inlined into the kernel.
#pragma once

#include "abi/image_descriptor.h"
#include "overloads.h"

typedef const global struct ImageDescriptor* Image;

/// A pixel's bytes as they are in memory, padded with zeros.
typedef uint4 Texel;

// In texels.cl. A position is (x, y, slice or layer). Outside the image, a load gives zeros, which decode to
// the border colour, and a store does nothing. `is_inside` omits the load's bounds check.
PRUNED Texel __image_load(Image image, uint format, int3 position, bool is_inside);
PRUNED void __image_store(Image image, uint format, int3 position, Texel texel);

// In colours.cl. These convert between texels and colours. Signed integer colours are passed as uint4.
PRUNED float4 __image_decode_float(uint format, Texel texel);
/// For channels that are already floats, in memory order.
PRUNED float4 __image_order_channels(uint format, float4 channels);
PRUNED uint4 __image_decode_integer(uint format, Texel texel);
PRUNED Texel __image_encode_float(uint format, float4 colour);
PRUNED Texel __image_encode_integer(uint format, uint4 colour);

// In sampling.cl. The sampler applies to the first `dimensions` coordinates. `layer` must be inside the
// image.
PRUNED Texel __image_texel_at(Image image, uint format, uint sampler, int dimensions, int3 point, int layer);
PRUNED Texel __image_texel_near(Image image, uint format, uint sampler, int dimensions, float3 point,
                                int layer);
PRUNED float4 __image_interpolate(Image image, uint format, uint sampler, int dimensions, float3 point,
                                  int layer);

// In textures.cl. Reads by a GPU's texture units, each with a test that it applies.
PRUNED bool __image_can_fetch(uint format, uint sampler);
PRUNED float4 __image_fetch(Image image, uint format, uint sampler, float2 pixel);
PRUNED bool __image_can_filter(uint format, uint sampler);
PRUNED float4 __image_filter(Image image, uint format, uint sampler, int dimensions, bool is_array,
                             float3 point, int layer);

static inline uint addressing(uint sampler) {
  return sampler &
         (CLK_ADDRESS_CLAMP_TO_EDGE | CLK_ADDRESS_CLAMP | CLK_ADDRESS_REPEAT | CLK_ADDRESS_MIRRORED_REPEAT);
}

static inline int3 size_of(Image image) { return (int3)(image->width, image->height, image->depth); }

static inline bool contains(Image image, int3 position) {
  return ((uint)position.x < image->width) & ((uint)position.y < image->height) &
         ((uint)position.z < image->depth);
}

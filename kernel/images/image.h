// What the image built-ins share, whatever an image's shape.
//
// `format`, `sampler` and `dimensions` are constants in a specialised kernel. They are passed down as
// arguments of PRUNED functions, so that only the code for one format and one sampler is ever copied into it.
#pragma once

#include "overloads.h"

/// As in lib/abi/launch_record.h.
typedef struct {
  ulong pixels;
  ulong row_pitch;
  ulong slice_pitch;
  uint width;
  uint height;
  uint depth;
  uint format;
} ImageDescriptor;

typedef const global ImageDescriptor* Image;

/// A pixel as it lies in memory, followed by zeros.
typedef uint4 Texel;

static inline uint channel_order(uint format) { return format >> 16; }
static inline uint channel_type(uint format) { return format & 0xffff; }

// texels.cl: memory. A position is (x, y, slice or layer). Unless it is known to be inside the image, a
// position outside reads zeros, which decode to the border colour, and writes nothing.
PRUNED Texel __image_load(Image image, uint format, int3 position, bool is_inside);
PRUNED void __image_store(Image image, uint format, int3 position, Texel texel);

// colours.cl: between texels and colours. Signed integers travel as their bits.
PRUNED float4 __image_decode_float(uint format, Texel texel);
PRUNED uint4 __image_decode_integer(uint format, Texel texel);
PRUNED Texel __image_encode_float(uint format, float4 colour);
PRUNED Texel __image_encode_integer(uint format, uint4 colour);

// sampling.cl: the first `dimensions` coordinates go through the sampler. `layer` is inside the image.
PRUNED Texel __image_texel_at(Image image, uint format, uint sampler, int dimensions, int3 point, int layer);
PRUNED Texel __image_texel_near(Image image, uint format, uint sampler, int dimensions, float3 point,
                                int layer);
PRUNED float4 __image_interpolate(Image image, uint format, uint sampler, int dimensions, float3 point,
                                  int layer);

// Reads by a GPU's texture units. They serve linear filtering, and the pixels that cost more to convert than
// to load.
#include "format.h"

PRUNED bool __image_can_fetch(uint format, uint sampler) {
  return (format & has_textures_flag) != 0 && addressing(sampler) <= CLK_ADDRESS_CLAMP &&
         channel_count(format) > 1 && channel_type_in(format) != CLK_FLOAT;
}

/// `pixel` holds whole numbers, since the hardware's rounding of others has no documented accuracy.
PRUNED float4 __image_fetch(Image image, uint format, uint sampler, float2 pixel) {
  const ulong handle =
      image->textures[addressing(sampler) == CLK_ADDRESS_CLAMP_TO_EDGE ? texel_to_edge : texel_with_border];
  return __image_order_channels(format, __weft_filter_plane(handle, pixel.x + 0.5f, pixel.y + 0.5f));
}

PRUNED bool __image_can_filter(uint format, uint sampler) {
  return (format & has_textures_flag) != 0 && (sampler & CLK_FILTER_LINEAR) != 0;
}

static enum TextureMode mode_of(uint sampler) {
  switch (addressing(sampler)) {
    case CLK_ADDRESS_CLAMP: return texture_with_border;
    case CLK_ADDRESS_REPEAT: return texture_repeated;
    case CLK_ADDRESS_MIRRORED_REPEAT: return texture_mirrored;
    default: return texture_to_edge;
  }
}

PRUNED float4 __image_filter(Image image, uint format, uint sampler, int dimensions, bool is_array,
                             float3 point, int layer) {
  const enum TextureMode mode = mode_of(sampler);
  if (mode < texture_repeated && (sampler & CLK_NORMALIZED_COORDS_TRUE))
    point *= __builtin_convertvector(size_of(image), float3);
  if (dimensions == 1) point.y = 0.5f;  // The texture has one row.
  const ulong handle = image->textures[mode];
  return __image_order_channels(format, is_array ? __weft_filter_layer(handle, layer, point.x, point.y)
                                        : dimensions == 3
                                            ? __weft_filter_volume(handle, point.x, point.y, point.z)
                                            : __weft_filter_plane(handle, point.x, point.y));
}

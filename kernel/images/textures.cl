// Linear filtering by a GPU's texture units. Other reads are faster as plain loads.
#include "image.h"

PRUNED bool __image_has_texture(uint format, uint sampler) {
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

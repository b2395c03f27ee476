// An image as kernels see it.
#pragma once

#include "abi/common.h"

WEFT_ABI_BEGIN

/// The ways in which a texture is sampled. All but the first two filter linearly, and the last two take
/// normalised coordinates.
enum TextureMode {
  texel_to_edge,
  texel_with_border,
  texture_to_edge,
  texture_with_border,
  texture_repeated,
  texture_mirrored,
  texture_modes
};

/// Is set in a packed format if the descriptor's `textures` are valid.
enum { has_textures_flag = 0x8000 };

struct ImageDescriptor {
  uint64_t pixels;       ///< The address of the first pixel.
  uint64_t row_pitch;    ///< In bytes.
  uint64_t slice_pitch;  ///< In bytes, between the slices of a 3D image or the layers of any array.
  uint32_t width;
  uint32_t height;  ///< 1 for 1D images and their arrays.
  uint32_t depth;   ///< The number of slices of a 3D image or layers of an array, and otherwise 1.
  uint32_t format;  ///< The result of pack_image_format.
  uint64_t textures[texture_modes];  ///< A GPU's handles.
};
WEFT_ABI_SIZE(ImageDescriptor, 88);

static inline uint32_t pack_image_format(uint32_t channel_order, uint32_t channel_type) {
  return channel_order << 16 | channel_type;
}
static inline uint32_t channel_order_in(uint32_t format) { return format >> 16; }
static inline uint32_t channel_type_in(uint32_t format) { return format & (has_textures_flag - 1); }

WEFT_ABI_END

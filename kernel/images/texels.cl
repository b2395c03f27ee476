// Loads and stores of whole pixels.
#include "format.h"

// An image may be in the application's memory, where a pixel is only as aligned as its channels.
typedef ushort __attribute__((aligned(1))) Bytes2;
typedef uint __attribute__((aligned(1))) Bytes4;
typedef uint2 __attribute__((aligned(1))) Bytes8;
typedef uint4 __attribute__((aligned(1))) Bytes16;

/// Accesses the pixel at `index`. Where pixels are aligned, this tells the optimiser so, since a GPU would
/// otherwise access each byte separately.
#define PIXEL(type) \
  ((global type*)(__weft_has_aligned_pixels() ? __builtin_align_down(slice, sizeof(type)) : slice))[index]

static global uchar* slice_at(Image image, int3 position) {
  return (global uchar*)(size_t)image->pixels + position.z * (size_t)image->slice_pitch;
}

/// A slice has fewer than 2^31 pixels, including padding. A gather with 32-bit indices takes half as many
/// instructions as one with 64.
static int index_in_slice(Image image, uint format, int3 position) {
  return position.y * (int)(image->row_pitch / pixel_bytes(format)) + position.x;
}

PRUNED Texel __image_load(Image image, uint format, int3 position, bool is_inside) {
  const global uchar* slice = slice_at(image, position);
  const int index = index_in_slice(image, format, position);
  if (!is_inside && !contains(image, position)) return 0;
  switch (pixel_bytes(format)) {
    case 1: return (Texel)(slice[index], 0, 0, 0);
    case 2: return (Texel)(PIXEL(Bytes2), 0, 0, 0);
    case 4: return (Texel)(PIXEL(Bytes4), 0, 0, 0);
    case 8: return (Texel)(PIXEL(Bytes8), 0, 0);
    default: return PIXEL(Bytes16);
  }
}

PRUNED void __image_store(Image image, uint format, int3 position, Texel texel) {
  global uchar* slice = slice_at(image, position);
  const int index = index_in_slice(image, format, position);
  if (!contains(image, position))
    return __weft_outside_image(image, position.x, position.y, position.z, true);
  switch (pixel_bytes(format)) {
    case 1: slice[index] = texel.x; break;
    case 2: PIXEL(Bytes2) = texel.x; break;
    case 4: PIXEL(Bytes4) = texel.x; break;
    case 8: PIXEL(Bytes8) = texel.xy; break;
    default: PIXEL(Bytes16) = texel;
  }
}

// The block reads and writes of cl_intel_subgroups. Consecutive lanes access consecutive 32-bit words. The
// elements of one lane's vector are a sub-group size apart in a buffer, and a row apart in an image.
//
// For each WIDTH in: 1 2 4 8
#include "format.h"
#include "lanes.h"

#define READ_BLOCK VECTOR(intel_sub_group_block_read)
#define WRITE_BLOCK VECTOR(intel_sub_group_block_write)

OVERLOAD uintn READ_BLOCK(const global uint* block) {
  uintn words;
  FOR_EACH_LANE(i) LANE(words, i) = block[__weft_lane() + i * __weft_sub_group_size()];
  return words;
}

OVERLOAD void WRITE_BLOCK(global uint* block, uintn words) {
  FOR_EACH_LANE(i) block[__weft_lane() + i * __weft_sub_group_size()] = LANE(words, i);
}

static global uchar* row_of(Image image, int y) {
  return (global uchar*)(uintptr_t)(image->pixels + y * image->row_pitch);
}

/// `at.x` is in bytes. A pixel outside the image reads as the nearest pixel inside.
static uintn read_words(Image image, uint format, int2 at) {
  const int size = pixel_bytes(format), last = (image->width - 1) * size;
  uintn words = 0;
  FOR_EACH_LANE(i) {
    const global uchar* row = row_of(image, clamp(at.y + i, 0, (int)image->height - 1));
    _Pragma("unroll") for (int byte = 0; byte < 4; ++byte) {
      const int x = at.x + 4 * __weft_lane() + byte;
      LANE(words, i) |= (uint)row[clamp(x & -size, 0, last) + (x & (size - 1))] << 8 * byte;
    }
  }
  return words;
}

static void write_words(Image image, uint format, int2 at, uintn words) {
  FOR_EACH_LANE(i) _Pragma("unroll") for (int byte = 0; byte < 4; ++byte) {
    const uint x = at.x + 4 * __weft_lane() + byte, y = at.y + i;
    if (x < image->width * pixel_bytes(format) && y < image->height)
      row_of(image, y)[x] = LANE(words, i) >> 8 * byte;
  }
}

#define DECLARE_IMAGE(access)                                             \
  PURE Image __weft_image_descriptor_of_block_##access(access image2d_t); \
  PURE uint __weft_image_format_of_block_##access(access image2d_t);
#define IMAGE(access) \
  __weft_image_descriptor_of_block_##access(image), __weft_image_format_of_block_##access(image)

DECLARE_IMAGE(read_only)
DECLARE_IMAGE(write_only)
DECLARE_IMAGE(read_write)

OVERLOAD uintn READ_BLOCK(read_only image2d_t image, int2 at) { return read_words(IMAGE(read_only), at); }
OVERLOAD uintn READ_BLOCK(read_write image2d_t image, int2 at) { return read_words(IMAGE(read_write), at); }
OVERLOAD void WRITE_BLOCK(write_only image2d_t image, int2 at, uintn words) {
  write_words(IMAGE(write_only), at, words);
}
OVERLOAD void WRITE_BLOCK(read_write image2d_t image, int2 at, uintn words) {
  write_words(IMAGE(read_write), at, words);
}

// The block reads and writes of cl_intel_subgroups and its relatives. Consecutive lanes access consecutive
// *words* of TYPE. The elements of one lane's vector are a sub-group size apart in a buffer, and a row apart
// in an image.
//
// For each TYPE in: uchar ushort uint ulong
// For each WIDTH in: 1 2 4 8 16
#include "format.h"
#include "gentype.h"

// The prelude defines the names that end in _ui as these.
#define SUFFIX_uchar _uc
#define SUFFIX_ushort _us
#define SUFFIX_uint
#define SUFFIX_ulong _ul
#define READ_BLOCK VECTOR(PASTE(intel_sub_group_block_read, PASTE(SUFFIX_, TYPE)))
#define WRITE_BLOCK VECTOR(PASTE(intel_sub_group_block_write, PASTE(SUFFIX_, TYPE)))

#define DEFINE_BLOCKS(space)                                                              \
  OVERLOAD gentype READ_BLOCK(const space TYPE* block) {                                  \
    gentype words;                                                                        \
    FOR_EACH_LANE(i) LANE(words, i) = block[__weft_lane() + i * __weft_sub_group_size()]; \
    return words;                                                                         \
  }                                                                                       \
  OVERLOAD void WRITE_BLOCK(space TYPE* block, gentype words) {                           \
    FOR_EACH_LANE(i) block[__weft_lane() + i * __weft_sub_group_size()] = LANE(words, i); \
  }

DEFINE_BLOCKS(global)
DEFINE_BLOCKS(local)

static global uchar* row_of(Image image, int y) {
  return (global uchar*)(uintptr_t)(image->pixels + y * image->row_pitch);
}

/// `at.x` is in bytes. A pixel outside the image reads as the nearest pixel inside.
static gentype read_words(Image image, uint format, int2 at) {
  const int size = pixel_bytes(format), last = (image->width - 1) * size;
  gentype words = 0;
  FOR_EACH_LANE(i) {
    const global uchar* row = row_of(image, clamp(at.y + i, 0, (int)image->height - 1));
    _Pragma("unroll") for (int byte = 0; byte < BITS(TYPE) / 8; ++byte) {
      const int x = at.x + BITS(TYPE) / 8 * __weft_lane() + byte;
      LANE(words, i) |= (TYPE)row[clamp(x & -size, 0, last) + (x & (size - 1))] << 8 * byte;
    }
  }
  return words;
}

static void write_words(Image image, uint format, int2 at, gentype words) {
  FOR_EACH_LANE(i) _Pragma("unroll") for (int byte = 0; byte < BITS(TYPE) / 8; ++byte) {
    const uint x = at.x + BITS(TYPE) / 8 * __weft_lane() + byte, y = at.y + i;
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

OVERLOAD gentype READ_BLOCK(read_only image2d_t image, int2 at) { return read_words(IMAGE(read_only), at); }
OVERLOAD gentype READ_BLOCK(read_write image2d_t image, int2 at) { return read_words(IMAGE(read_write), at); }
OVERLOAD void WRITE_BLOCK(write_only image2d_t image, int2 at, gentype words) {
  write_words(IMAGE(write_only), at, words);
}
OVERLOAD void WRITE_BLOCK(read_write image2d_t image, int2 at, gentype words) {
  write_words(IMAGE(read_write), at, words);
}

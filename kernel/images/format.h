// The layout of a pixel's channels in each format. Channels are numbered in memory order.
#pragma once

#include "image.h"

static inline uint channel_count(uint format) {
  switch (channel_order_in(format)) {
    case CLK_R:
    case CLK_A:
    case CLK_INTENSITY:
    case CLK_LUMINANCE:
    case CLK_DEPTH: return 1;
    case CLK_RG:
    case CLK_RA: return 2;
    default: return 4;
  }
}

/// Returns the width of each channel in bits. In a packed format, blue is in the lowest bits.
static inline uint4 channel_bits(uint format) {
  switch (channel_type_in(format)) {
    case CLK_UNORM_SHORT_565: return (uint4)(5, 6, 5, 0);
    case CLK_UNORM_SHORT_555: return (uint4)(5, 5, 5, 1);
    case CLK_UNORM_INT_101010: return (uint4)(10, 10, 10, 2);
    case CLK_SNORM_INT8:
    case CLK_UNORM_INT8:
    case CLK_SIGNED_INT8:
    case CLK_UNSIGNED_INT8: return 8;
    case CLK_SIGNED_INT32:
    case CLK_UNSIGNED_INT32:
    case CLK_FLOAT: return 32;
    default: return 16;
  }
}

/// Returns the bit offset of each channel.
static inline uint4 channel_starts(uint format) {
  const uint4 bits = channel_bits(format);
  return (uint4)(0, bits.x, bits.x + bits.y, bits.x + bits.y + bits.z);
}

static inline uint pixel_bytes(uint format) {
  const uint4 ends = channel_starts(format) + channel_bits(format);
  return ends[channel_count(format) - 1] / 8;
}

static inline bool is_signed(uint format) {
  const uint type = channel_type_in(format);
  return type == CLK_SNORM_INT8 || type == CLK_SNORM_INT16 || type == CLK_SIGNED_INT8 ||
         type == CLK_SIGNED_INT16 || type == CLK_SIGNED_INT32;
}

// Converts between a pixel's bits and its colour. Decoding splits a texel into channels, converts each, and
// orders them as red, green, blue and alpha. Encoding does the reverse.
#include "format.h"

#define CONVERT(type, x) __builtin_convertvector(x, type)

/// Returns, for each channel, a mask with as many low bits set as the channel has.
static uint4 channel_masks(uint format) { return (uint4)UINT_MAX >> (32 - channel_bits(format)); }

static uint4 highest_values(uint format) { return channel_masks(format) >> (is_signed(format) ? 1 : 0); }

/// Splits a texel into its channels, and extends each to 32 bits.
static uint4 unpack(uint format, Texel texel) {
  const uint4 bits = channel_bits(format);
  const uint4 words = bits.x == 32 ? texel : bits.x == 16 ? texel.xxyy : texel.xxxx;
  // OpenCL C takes shift counts modulo 32, which gives each channel's offset within its word.
  const uint4 lowered = words >> channel_starts(format);
  if (!is_signed(format)) return lowered & channel_masks(format);
  return as_uint4(as_int4(lowered << (32 - bits)) >> (32 - bits));
}

static Texel pack(uint format, uint4 channels) {
  const uint4 raised = (channels & channel_masks(format)) << channel_starts(format);
  switch (channel_bits(format).x) {
    case 32: return raised;
    case 16: return (Texel)(raised.even | raised.odd, 0, 0);
    default: return (Texel)(raised.x | raised.y | raised.z | raised.w, 0, 0, 0);
  }
}

/// Reorders channels as red, green, blue and alpha. `one` is the alpha for a format that has none.
static uint4 to_rgba(uint format, uint4 channels, uint one) {
  switch (channel_order_in(format)) {
    case CLK_R:
    case CLK_DEPTH: return (uint4)(channels.x, 0, 0, one);
    case CLK_A: return (uint4)(0, 0, 0, channels.x);
    case CLK_RG: return (uint4)(channels.xy, 0, one);
    case CLK_RA: return (uint4)(channels.x, 0, 0, channels.y);
    case CLK_RGB: return (uint4)(channels.zyx, one);
    case CLK_BGRA:
    case CLK_sBGRA: return channels.zyxw;
    case CLK_ARGB: return channels.yzwx;
    case CLK_ABGR: return channels.wzyx;
    case CLK_INTENSITY: return channels.xxxx;
    case CLK_LUMINANCE: return (uint4)(channels.xxx, one);
    default: return channels;
  }
}

static uint4 from_rgba(uint format, uint4 colour) {
  switch (channel_order_in(format)) {
    case CLK_A: return colour.wwww;
    case CLK_RA: return colour.xwww;
    case CLK_RGB: return (uint4)(colour.zyx, 0);
    case CLK_BGRA: return colour.zyxw;
    case CLK_ARGB: return colour.wxyz;
    case CLK_ABGR: return colour.wzyx;
    default: return colour;
  }
}

static float from_srgb(float x) { return x <= 0.04045f ? x / 12.92f : powr((x + 0.055f) / 1.055f, 2.4f); }

static float4 channel_values(uint format, uint4 channels) {
  if (channel_type_in(format) == CLK_FLOAT) return as_float4(channels);
  if (channel_type_in(format) == CLK_HALF_FLOAT) return CONVERT(float4, as_half4(CONVERT(ushort4, channels)));
  // For every channel width, the highest value times its reciprocal rounds to exactly 1.
  const float4 values = CONVERT(float4, as_int4(channels)) * (1.0f / CONVERT(float4, highest_values(format)));
  return is_signed(format) ? (values < -1.0f ? -1.0f : values) : values;
}

static uint4 channels_for(uint format, float4 values) {
  if (channel_type_in(format) == CLK_FLOAT) return as_uint4(values);
  if (channel_type_in(format) == CLK_HALF_FLOAT) return CONVERT(uint4, as_ushort4(CONVERT(half4, values)));
  const float4 highest = CONVERT(float4, highest_values(format));
  float4 scaled = values * highest;
  // A NaN becomes zero.
  if (is_signed(format)) scaled = values == values ? scaled : 0.0f;
  const float4 lowest = is_signed(format) ? -highest - 1.0f : 0.0f;
  scaled = scaled > lowest ? scaled : lowest;
  scaled = scaled < highest ? scaled : highest;
  // Adding 1.5 * 2^23 rounds to the nearest integer, and leaves that in the low bits of the float.
  return as_uint4(scaled + 0x1.8p23f);
}

PRUNED float4 __image_order_channels(uint format, float4 channels) {
  return as_float4(to_rgba(format, as_uint4(channels), as_uint(1.0f)));
}

PRUNED float4 __image_decode_float(uint format, Texel texel) {
  float4 values = channel_values(format, unpack(format, texel));
  if (channel_order_in(format) == CLK_sRGBA || channel_order_in(format) == CLK_sBGRA) {
    values.xyz = (float3)(from_srgb(values.x), from_srgb(values.y), from_srgb(values.z));
  }
  return __image_order_channels(format, values);
}

PRUNED uint4 __image_decode_integer(uint format, Texel texel) {
  return to_rgba(format, unpack(format, texel), 1);
}

PRUNED Texel __image_encode_float(uint format, float4 colour) {
  return pack(format, channels_for(format, as_float4(from_rgba(format, as_uint4(colour)))));
}

PRUNED Texel __image_encode_integer(uint format, uint4 colour) {
  const uint4 channels = from_rgba(format, colour);
  const uint4 highest = highest_values(format);
  if (!is_signed(format)) return pack(format, __builtin_elementwise_min(channels, highest));
  const int4 capped = __builtin_elementwise_min(as_int4(channels), as_int4(highest));
  return pack(format, as_uint4(__builtin_elementwise_max(capped, ~as_int4(highest))));
}

// The queries, reads and writes for one image type, which SHAPE names.
//
// For each SHAPE in: 1d 1d_buffer 1d_array 2d 2d_depth 2d_array 2d_array_depth 3d
#include "shape.h"

#define DEFINE_QUERY(type, name, value)                        \
  OVERLOAD type name(read_only IMAGE image) { return value; }  \
  OVERLOAD type name(write_only IMAGE image) { return value; } \
  OVERLOAD type name(read_write IMAGE image) { return value; }

DEFINE_QUERY(int, get_image_channel_order, channel_order_in(format_of(image)))
DEFINE_QUERY(int, get_image_channel_data_type, channel_type_in(format_of(image)))
DEFINE_QUERY(int, get_image_width, descriptor_of(image)->width)
#if DIMENSIONS > 1
DEFINE_QUERY(int, get_image_height, descriptor_of(image)->height)
#endif
#if DIMENSIONS == 2
DEFINE_QUERY(int2, get_image_dim, ((int2)(get_image_width(image), get_image_height(image))))
#elif DIMENSIONS == 3
DEFINE_QUERY(int, get_image_depth, descriptor_of(image)->depth)
DEFINE_QUERY(int4, get_image_dim,
             ((int4)(get_image_width(image), get_image_height(image), get_image_depth(image), 0)))
#endif
#if IS_ARRAY
DEFINE_QUERY(size_t, get_image_array_size, descriptor_of(image)->depth)
#endif

static OVERLOAD int nearest_layer(Image image, int layer) {
  return IS_ARRAY ? __builtin_elementwise_min(__builtin_elementwise_max(layer, 0), (int)image->depth - 1) : 0;
}

static OVERLOAD int nearest_layer(Image image, float layer) {
  return IS_ARRAY ? (int)rint(fmin(fmax(layer, 0.0f), (float)(image->depth - 1))) : 0;
}

static OVERLOAD Texel texel_at(Image image, uint format, uint sampler, IntCoordinates at) {
  return __image_texel_at(image, format, sampler, DIMENSIONS, POINT(int3, at),
                          nearest_layer(image, LAYER(at)));
}

/// Another shape would need a copy for the texture units after each write.
static bool can_fetch(uint format, uint sampler) {
  return __weft_has_textures() && DIMENSIONS == 2 && !IS_ARRAY && __image_can_fetch(format, sampler);
}

// Every read is done as float4 or as uint4, and then converted to the built-in's result type.
static OVERLOAD float4 read_float(Image image, uint format, uint sampler, IntCoordinates at) {
  if (can_fetch(format, sampler))
    return __image_fetch(image, format, sampler, convert_float3(POINT(int3, at)).xy);
  return __image_decode_float(format, texel_at(image, format, sampler, at));
}

static OVERLOAD float4 read_float(Image image, uint format, uint sampler, FloatCoordinates at) {
  const int layer = nearest_layer(image, LAYER(at));
  if (__weft_has_textures() && __image_can_filter(format, sampler))
    return __image_filter(image, format, sampler, DIMENSIONS, IS_ARRAY, POINT(float3, at), layer);
  if (can_fetch(format, sampler) && !(sampler & CLK_NORMALIZED_COORDS_TRUE))
    return __image_fetch(image, format, sampler, floor(POINT(float3, at).xy));
  return __image_interpolate(image, format, sampler, DIMENSIONS, POINT(float3, at), layer);
}

static OVERLOAD uint4 read_integer(Image image, uint format, uint sampler, IntCoordinates at) {
  return __image_decode_integer(format, texel_at(image, format, sampler, at));
}

static OVERLOAD uint4 read_integer(Image image, uint format, uint sampler, FloatCoordinates at) {
  return __image_decode_integer(format,
                                __image_texel_near(image, format, sampler, DIMENSIONS, POINT(float3, at),
                                                   nearest_layer(image, LAYER(at))));
}

static void store(Image image, uint format, IntCoordinates at, Texel texel) {
  __image_store(image, format, POINT(int3, at) + (int3)(0, 0, LAYER(at)), texel);
}

// The texture units do not see a kernel's own writes.
#define read_only_format_bits ~0
#define read_write_format_bits ~has_textures_flag

// `family` is float or integer. `to_colour` and `from_colour` convert between `Colour` and that family's
// type.
#define DEFINE_READ(name, Colour, family, to_colour, access)                                                 \
  OVERLOAD Colour name(access IMAGE image, IntCoordinates at) {                                              \
    return to_colour(                                                                                        \
        read_##family(descriptor_of(image), format_of(image) & access##_format_bits, CLK_ADDRESS_NONE, at)); \
  }

#if IS_SAMPLED
#define DEFINE_SAMPLED_READ(name, Colour, family, to_colour, Coordinates)                          \
  OVERLOAD Colour name(read_only IMAGE image, sampler_t sampler, Coordinates at) {                 \
    return to_colour(                                                                              \
        read_##family(descriptor_of(image), format_of(image), __weft_sampler_flags(sampler), at)); \
  }
#else
#define DEFINE_SAMPLED_READ(...)
#endif

#define DEFINE_WRITE(name, Colour, family, from_colour, access)              \
  OVERLOAD void name(access IMAGE image, IntCoordinates at, Colour colour) { \
    store(descriptor_of(image), format_of(image), at,                        \
          __image_encode_##family(format_of(image), from_colour(colour)));   \
  }

#define DEFINE_ACCESSES(suffix, Colour, family, to_colour, from_colour)                \
  DEFINE_READ(read_image##suffix, Colour, family, to_colour, read_only)                \
  DEFINE_READ(read_image##suffix, Colour, family, to_colour, read_write)               \
  DEFINE_SAMPLED_READ(read_image##suffix, Colour, family, to_colour, IntCoordinates)   \
  DEFINE_SAMPLED_READ(read_image##suffix, Colour, family, to_colour, FloatCoordinates) \
  DEFINE_WRITE(write_image##suffix, Colour, family, from_colour, write_only)           \
  DEFINE_WRITE(write_image##suffix, Colour, family, from_colour, read_write)

#if IS_DEPTH
static float first_channel(float4 colour) { return colour.x; }

DEFINE_ACCESSES(f, float, float, first_channel, (float4))
#else
static half4 to_half(float4 colour) { return __builtin_convertvector(colour, half4); }
static float4 from_half(half4 colour) { return __builtin_convertvector(colour, float4); }

DEFINE_ACCESSES(f, float4, float, , )
DEFINE_ACCESSES(h, half4, float, to_half, from_half)
DEFINE_ACCESSES(i, int4, integer, as_int4, as_uint4)
DEFINE_ACCESSES(ui, uint4, integer, , )
#endif

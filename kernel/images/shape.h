// The properties of one image type. For files that are compiled for each SHAPE.
#pragma once

#include "image.h"

// clang-format off
//                            dimensions  array  depth  sampled  coordinates
#define SHAPE_1d              1,          0,     0,     1,
#define SHAPE_1d_buffer       1,          0,     0,     0,
#define SHAPE_1d_array        1,          1,     0,     1,       2
#define SHAPE_2d              2,          0,     0,     1,       2
#define SHAPE_2d_depth        2,          0,     1,     1,       2
#define SHAPE_2d_array        2,          1,     0,     1,       4
#define SHAPE_2d_array_depth  2,          1,     1,     1,       4
#define SHAPE_3d              3,          0,     0,     1,       4
// clang-format on

#define SHAPE_FACT(pick) APPLY(pick, PASTE(SHAPE_, SHAPE))
#define APPLY(macro, ...) macro(__VA_ARGS__)
#define PICK_DIMENSIONS(dimensions, ...) dimensions
#define PICK_ARRAY(dimensions, array, ...) array
#define PICK_DEPTH(dimensions, array, depth, ...) depth
#define PICK_SAMPLED(dimensions, array, depth, sampled, ...) sampled
#define PICK_COORDINATES(dimensions, array, depth, sampled, coordinates) coordinates

#define DIMENSIONS SHAPE_FACT(PICK_DIMENSIONS)  ///< Does not count an array's layers.
#define IS_ARRAY SHAPE_FACT(PICK_ARRAY)
#define IS_DEPTH SHAPE_FACT(PICK_DEPTH)
#define IS_SAMPLED SHAPE_FACT(PICK_SAMPLED)

#define IMAGE PASTE3(image, SHAPE, _t)
typedef PASTE(int, SHAPE_FACT(PICK_COORDINATES)) IntCoordinates;
typedef PASTE(float, SHAPE_FACT(PICK_COORDINATES)) FloatCoordinates;

/// Gives the coordinates within a layer, as a vector of three elements.
#if DIMENSIONS == 1 && !IS_ARRAY
#define POINT(type, coordinates) (type)(coordinates, 0, 0)
#elif DIMENSIONS == 1
#define POINT(type, coordinates) (type)((coordinates).x, 0, 0)
#elif DIMENSIONS == 2
#define POINT(type, coordinates) (type)((coordinates).xy, 0)
#else
#define POINT(type, coordinates) (coordinates).xyz
#endif

#if IS_ARRAY
#define LAYER(coordinates) (coordinates)[DIMENSIONS]
#else
#define LAYER(coordinates) 0
#endif

#define DECLARE_ACCESSORS(access)                                                   \
  PURE Image PASTE(__weft_image_descriptor_##access##_, SHAPE)(access IMAGE image); \
  PURE uint PASTE(__weft_image_format_##access##_, SHAPE)(access IMAGE image);      \
  static inline OVERLOAD Image descriptor_of(access IMAGE image) {                  \
    return PASTE(__weft_image_descriptor_##access##_, SHAPE)(image);                \
  }                                                                                 \
  static inline OVERLOAD uint format_of(access IMAGE image) {                       \
    return PASTE(__weft_image_format_##access##_, SHAPE)(image);                    \
  }

DECLARE_ACCESSORS(read_only)
DECLARE_ACCESSORS(write_only)
DECLARE_ACCESSORS(read_write)

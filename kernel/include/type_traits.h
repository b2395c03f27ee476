// Properties of OpenCL C's scalar types, as macros that work in #if.
#pragma once

#define KIND_SIGNED 1
#define KIND_UNSIGNED 2
#define KIND_FLOAT 3

// clang-format off
//                    kind           bits  signed  unsigned  lowest     highest
#define TRAITS_char   KIND_SIGNED,   8,    char,   uchar,    CHAR_MIN,  CHAR_MAX
#define TRAITS_uchar  KIND_UNSIGNED, 8,    char,   uchar,    0,         UCHAR_MAX
#define TRAITS_short  KIND_SIGNED,   16,   short,  ushort,   SHRT_MIN,  SHRT_MAX
#define TRAITS_ushort KIND_UNSIGNED, 16,   short,  ushort,   0,         USHRT_MAX
#define TRAITS_int    KIND_SIGNED,   32,   int,    uint,     INT_MIN,   INT_MAX
#define TRAITS_uint   KIND_UNSIGNED, 32,   int,    uint,     0,         UINT_MAX
#define TRAITS_long   KIND_SIGNED,   64,   long,   ulong,    LONG_MIN,  LONG_MAX
#define TRAITS_ulong  KIND_UNSIGNED, 64,   long,   ulong,    0,         ULONG_MAX
#define TRAITS_half   KIND_FLOAT,    16,   short,  ushort,   -HALF_MAX, HALF_MAX
#define TRAITS_float  KIND_FLOAT,    32,   int,    uint,     -FLT_MAX,  FLT_MAX
#define TRAITS_double KIND_FLOAT,    64,   long,   ulong,    -DBL_MAX,  DBL_MAX
// clang-format on

#define IS_SIGNED(type) (TRAIT(COLUMN_1, type) == KIND_SIGNED)
#define IS_UNSIGNED(type) (TRAIT(COLUMN_1, type) == KIND_UNSIGNED)
#define IS_FLOAT(type) (TRAIT(COLUMN_1, type) == KIND_FLOAT)
#define BITS(type) TRAIT(COLUMN_2, type)
#define SIGNED(type) TRAIT(COLUMN_3, type)    ///< The signed integer type of the same size.
#define UNSIGNED(type) TRAIT(COLUMN_4, type)  ///< The unsigned integer type of the same size.
#define LOWEST(type) TRAIT(COLUMN_5, type)
#define HIGHEST(type) TRAIT(COLUMN_6, type)

#define TRAIT(column, type) APPLY_COLUMN(column, TRAITS_##type)
#define APPLY_COLUMN(column, ...) column(__VA_ARGS__)
#define COLUMN_1(a, b, c, d, e, f) a
#define COLUMN_2(a, b, c, d, e, f) b
#define COLUMN_3(a, b, c, d, e, f) c
#define COLUMN_4(a, b, c, d, e, f) d
#define COLUMN_5(a, b, c, d, e, f) e
#define COLUMN_6(a, b, c, d, e, f) f

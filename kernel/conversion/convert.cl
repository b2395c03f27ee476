// The convert_TYPE functions, from every source type and in every rounding mode.
//
// For each TYPE in: char uchar short ushort int uint long ulong half float double
// For each WIDTH in: 1 2 3 4 8 16
#include "gentype.h"

typedef enum { to_nearest_even, toward_zero, upward, downward } Rounding;

/// The number of bits in an integer type, without the sign bit.
#define VALUE_BITS(type) (BITS(type) - IS_SIGNED(type))
/// The number of bits in a floating-point type's significand, including the implicit bit.
#define PRECISION(type) (BITS(type) == 16 ? 11 : BITS(type) == 32 ? 24 : 53)

#define NAME(suffix) PASTE3(convert_, VECTOR(TYPE), suffix)
#define source VECTOR(FROM)

#if IS_FLOAT(TYPE)
/// Turns a result that was rounded to nearest into the result for `rounding`, by moving it at most one ulp.
/// `grew` and `shrank` say whether the magnitude of `nearest` is above or below the exact value's.
static gentype apply_rounding_mode(gentype nearest, igentype grew, igentype shrank, Rounding rounding) {
  const igentype bits = AS(igentype, nearest), zero = 0, one = 1;
  const igentype outward = rounding == upward ? bits >= zero : rounding == downward ? bits < zero : zero;
  const igentype step = rounding == to_nearest_even ? zero
                        : outward                   ? (shrank ? one : zero)
                                                    : (grew ? -one : zero);
  return AS(gentype, (igentype)(bits + step));
}
#endif

// Each inclusion of CONVERSIONS defines the conversions from one source type, FROM.
#if IS_FLOAT(TYPE)
#define CONVERSIONS "to_floating.h"
#else
#define CONVERSIONS "to_integer.h"
#endif

// The order matters: a conversion may call those from a type that is listed earlier.
#define FROM float
#include CONVERSIONS
#define FROM double
#include CONVERSIONS
#define FROM half
#include CONVERSIONS
#define FROM char
#include CONVERSIONS
#define FROM uchar
#include CONVERSIONS
#define FROM short
#include CONVERSIONS
#define FROM ushort
#include CONVERSIONS
#define FROM int
#include CONVERSIONS
#define FROM uint
#include CONVERSIONS
#define FROM long
#include CONVERSIONS
#define FROM ulong
#include CONVERSIONS

// The explicit conversions to TYPE.
//
// For each TYPE in: char uchar short ushort int uint long ulong half float double
// For each WIDTH in: 1 2 3 4 8 16
#include "gentype.h"

typedef enum { to_nearest_even, toward_zero, upward, downward } Rounding;

/// The bits that hold an integer's magnitude.
#define VALUE_BITS(type) (BITS(type) - IS_SIGNED(type))
/// The bits of a floating-point type's significand.
#define PRECISION(type) (BITS(type) == 16 ? 11 : BITS(type) == 32 ? 24 : 53)

#define NAME(suffix) PASTE3(convert_, VECTOR(TYPE), suffix)
#define source VECTOR(FROM)

#if IS_FLOAT(TYPE)
/// `grew` and `shrank` say whether the magnitude of `nearest` is above or below the exact one.
static gentype redirect(gentype nearest, igentype grew, igentype shrank, Rounding rounding) {
  const igentype bits = AS(igentype, nearest), zero = 0, one = 1;
  const igentype outward = rounding == upward ? bits >= zero : rounding == downward ? bits < zero : zero;
  const igentype step = rounding == to_nearest_even ? zero
                        : outward                   ? (shrank ? one : zero)
                                                    : (grew ? -one : zero);
  return AS(gentype, (igentype)(bits + step));
}
#endif

// Each of these defines the conversions from one type, FROM.
#if IS_FLOAT(TYPE)
#define CONVERSIONS "to_floating.h"
#else
#define CONVERSIONS "to_integer.h"
#endif

// A conversion may go through a type that comes before its own.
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

// shuffle and shuffle2. With a constant mask, they optimise to plain element moves.
//
// For each TYPE in: char uchar short ushort int uint long ulong half float double
#include "overloads.h"
#include "type_traits.h"

#define DEFINE_SHUFFLES(from, to)                                                                    \
  OVERLOAD PASTE(TYPE, to) shuffle(PASTE(TYPE, from) x, PASTE(UNSIGNED(TYPE), to) mask) {            \
    PASTE(TYPE, to) result;                                                                          \
    _Pragma("unroll") for (int i = 0; i < to; ++i) result[i] = x[mask[i] % from];                    \
    return result;                                                                                   \
  }                                                                                                  \
  OVERLOAD PASTE(TYPE, to)                                                                           \
      shuffle2(PASTE(TYPE, from) x, PASTE(TYPE, from) y, PASTE(UNSIGNED(TYPE), to) mask) {           \
    return (mask & (UNSIGNED(TYPE))from) != (UNSIGNED(TYPE))0 ? shuffle(y, mask) : shuffle(x, mask); \
  }

#define DEFINE_SHUFFLES_OF(from) \
  DEFINE_SHUFFLES(from, 2) DEFINE_SHUFFLES(from, 4) DEFINE_SHUFFLES(from, 8) DEFINE_SHUFFLES(from, 16)

DEFINE_SHUFFLES_OF(2)
DEFINE_SHUFFLES_OF(4)
DEFINE_SHUFFLES_OF(8)
DEFINE_SHUFFLES_OF(16)

// The shuffles of cl_intel_subgroups and its relatives. SPIR-V allows them on every type.
//
// For each TYPE in: char uchar short ushort int uint long ulong half float double
#include "shuffle.h"

// shuffle_down and shuffle_up treat their two values as one sub-group of twice the size.
#define DEFINE_SHUFFLES(type)                                                                            \
  OVERLOAD type intel_sub_group_shuffle_xor(type x, uint mask) {                                         \
    return intel_sub_group_shuffle(x, __weft_lane() ^ mask);                                             \
  }                                                                                                      \
  OVERLOAD type intel_sub_group_shuffle_down(type current, type next, uint delta) {                      \
    const uint lane = __weft_lane() + delta;                                                             \
    const type near = intel_sub_group_shuffle(current, lane), far = intel_sub_group_shuffle(next, lane); \
    return lane < __weft_sub_group_size() ? near : far;                                                  \
  }                                                                                                      \
  OVERLOAD type intel_sub_group_shuffle_up(type previous, type current, uint delta) {                    \
    return intel_sub_group_shuffle_down(previous, current, __weft_sub_group_size() - delta);             \
  }

OVERLOAD TYPE intel_sub_group_shuffle(TYPE x, uint lane) { return from_lane(x, lane); }
DEFINE_SHUFFLES(TYPE)

#define DEFINE_VECTOR_SHUFFLES(width)                                                    \
  OVERLOAD PASTE(TYPE, width) intel_sub_group_shuffle(PASTE(TYPE, width) x, uint lane) { \
    _Pragma("unroll") for (int i = 0; i < width; ++i) x[i] = from_lane(x[i], lane);      \
    return x;                                                                            \
  }                                                                                      \
  DEFINE_SHUFFLES(PASTE(TYPE, width))

FOR_EACH_VECTOR_WIDTH(DEFINE_VECTOR_SHUFFLES)

// The functions of cl_khr_integer_dot_product. A sum of four products of bytes cannot overflow an int.
#include "overloads.h"

#define DEFINE_DOTS(signs, result, left, right)                                                    \
  OVERLOAD result dot(left a, right b) {                                                           \
    const int4 products = convert_int4(a) * convert_int4(b);                                       \
    return products.x + products.y + products.z + products.w;                                      \
  }                                                                                                \
  OVERLOAD result dot_acc_sat(left a, right b, result total) { return add_sat(dot(a, b), total); } \
  OVERLOAD result dot_4x8packed_##signs##_##result(uint a, uint b) {                               \
    return dot(as_##left(a), as_##right(b));                                                       \
  }                                                                                                \
  OVERLOAD result dot_acc_sat_4x8packed_##signs##_##result(uint a, uint b, result total) {         \
    return dot_acc_sat(as_##left(a), as_##right(b), total);                                        \
  }

DEFINE_DOTS(uu, uint, uchar4, uchar4)
DEFINE_DOTS(ss, int, char4, char4)
DEFINE_DOTS(us, int, uchar4, char4)
DEFINE_DOTS(su, int, char4, uchar4)

// The integer functions that count or move bits.
//
// For each TYPE in: char uchar short ushort int uint long ulong
// For each WIDTH in: 1 2 3 4 8 16
#include "gentype.h"

#if __has_builtin(__builtin_elementwise_clzg)

OVERLOAD gentype clz(gentype x) { return __builtin_elementwise_clzg(x, (gentype)BITS(TYPE)); }
OVERLOAD gentype ctz(gentype x) { return __builtin_elementwise_ctzg(x, (gentype)BITS(TYPE)); }
OVERLOAD gentype popcount(gentype x) { return __builtin_elementwise_popcount(x); }

#else

#define DEFINE_BY_LANE(name, builtin, ...)                                            \
  OVERLOAD gentype name(gentype x) {                                                  \
    FOR_EACH_LANE(i) LANE(x, i) = builtin((UNSIGNED(TYPE))LANE(x, i), ##__VA_ARGS__); \
    return x;                                                                         \
  }
DEFINE_BY_LANE(clz, __builtin_clzg, BITS(TYPE))
DEFINE_BY_LANE(ctz, __builtin_ctzg, BITS(TYPE))
DEFINE_BY_LANE(popcount, __builtin_popcountg)

#endif

// LLVM recognises the two shifts as a rotation.
OVERLOAD gentype rotate(gentype x, gentype count) {
  const ugentype last = BITS(TYPE) - 1;
  return from_bits(bits_of(x) << (bits_of(count) & last) | bits_of(x) >> (-bits_of(count) & last));
}

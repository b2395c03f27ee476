// OpenCL C's integer functions that count, rotate, insert, extract or reverse bits.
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

// cl_khr_extended_bit_ops. `count` may be anything from 0 to the type's width. Shift counts wrap at that
// width, so an empty field is a special case.
static ugentype low_bits(uint count) { return count == 0 ? 0 : (UNSIGNED(TYPE)) - 1 >> (BITS(TYPE) - count); }

OVERLOAD gentype bitfield_insert(gentype base, gentype field, uint offset, uint count) {
  const ugentype place = low_bits(count) << offset;
  return from_bits((bits_of(base) & ~place) | (bits_of(field) << offset & place));
}

OVERLOAD ugentype bitfield_extract_unsigned(gentype base, uint offset, uint count) {
  return bits_of(base) >> offset & low_bits(count);
}

OVERLOAD igentype bitfield_extract_signed(gentype base, uint offset, uint count) {
  const ugentype sign = low_bits(count) ^ low_bits(count) >> 1;
  return AS(igentype, (ugentype)((bitfield_extract_unsigned(base, offset, count) ^ sign) - sign));
}

#if WIDTH == 1
OVERLOAD gentype bit_reverse(gentype x) { return PASTE(__builtin_bitreverse, BITS(TYPE))(x); }
#else
OVERLOAD gentype bit_reverse(gentype x) { return __builtin_elementwise_bitreverse(x); }
#endif

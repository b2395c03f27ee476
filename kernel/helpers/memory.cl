// memcpy, memmove and memset, which back ends call for sizes that are large or not constant.
#include "helper.h"

typedef ulong4 __attribute__((aligned(1), may_alias)) Block;

static inline __attribute__((always_inline)) void copy_upwards(private uchar* to, const private uchar* from,
                                                               size_t size) {
  size_t i = 0;
#pragma nounroll
  for (; size - i >= sizeof(Block); i += sizeof(Block))
    *(private Block*)(to + i) = *(const private Block*)(from + i);
#pragma nounroll
  for (; i < size; ++i) to[i] = from[i];
}

private
void* HELPER(memcpy)(private uchar* to, const private uchar* from, size_t size) {
  copy_upwards(to, from, size);
  return to;
}

private
void* HELPER(memmove)(private uchar* to, const private uchar* from, size_t size) {
  if ((size_t)to - (size_t)from >= size) {
    copy_upwards(to, from, size);
  } else {
#pragma nounroll
    while (size-- > 0) to[size] = from[size];
  }
  return to;
}

private
void* HELPER(memset)(private uchar* to, int value, size_t size) {
  const Block block = (uchar)value * 0x0101010101010101UL;
  size_t i = 0;
#pragma nounroll
  for (; size - i >= sizeof(Block); i += sizeof(Block)) *(private Block*)(to + i) = block;
#pragma nounroll
  for (; i < size; ++i) to[i] = value;
  return to;
}

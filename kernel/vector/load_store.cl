// vloadn and vstoren.
//
// For each TYPE in: char uchar short ushort int uint long ulong half float double
#include "overloads.h"

#define DEFINE_LOAD(space, width)                                                \
  OVERLOAD PASTE(TYPE, width) vload##width(size_t offset, const space TYPE* p) { \
    return *(const space unaligned##width*)(p + offset * width);                 \
  }
#define DEFINE_STORE(space, width)                                                     \
  OVERLOAD void vstore##width(PASTE(TYPE, width) data, size_t offset, space TYPE* p) { \
    *(space unaligned##width*)(p + offset * width) = data;                             \
  }
#define DEFINE_WIDTH(width)                                                           \
  typedef PASTE(TYPE, width) __attribute__((aligned(sizeof(TYPE)))) unaligned##width; \
  FOR_EACH_SPACE(DEFINE_LOAD, width)                                                  \
  FOR_EACH_WRITABLE_SPACE(DEFINE_STORE, width)

DEFINE_WIDTH(2)
DEFINE_WIDTH(4)
DEFINE_WIDTH(8)
DEFINE_WIDTH(16)

// Three-element vectors are accessed element by element, because Clang would load and store four elements.
#define DEFINE_LOAD_3(space)                                           \
  OVERLOAD PASTE(TYPE, 3) vload3(size_t offset, const space TYPE* p) { \
    p += offset * 3;                                                   \
    return (PASTE(TYPE, 3))(p[0], p[1], p[2]);                         \
  }
#define DEFINE_STORE_3(space)                                                \
  OVERLOAD void vstore3(PASTE(TYPE, 3) data, size_t offset, space TYPE* p) { \
    p += offset * 3;                                                         \
    p[0] = data.x;                                                           \
    p[1] = data.y;                                                           \
    p[2] = data.z;                                                           \
  }

FOR_EACH_SPACE(DEFINE_LOAD_3)
FOR_EACH_WRITABLE_SPACE(DEFINE_STORE_3)

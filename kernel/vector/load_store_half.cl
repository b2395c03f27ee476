// vload_half, vstore_half and their vector and aligned forms.
//
// For each WIDTH in: 1 2 3 4 8 16
#include "lanes.h"

#if WIDTH == 1
#define LOAD(p) (*(p))
#define STORE(data, p) (*(p) = (data))
#else
#define LOAD(p) VECTOR(vload)(0, p)
#define STORE(data, p) VECTOR(vstore)(data, 0, p)
#endif

// `stride` is the number of halves per unit of `offset`.
#define DEFINE_LOAD(space, name, stride)                             \
  OVERLOAD floatn VECTOR(name)(size_t offset, const space half* p) { \
    return CONVERT(floatn, LOAD(p + offset * stride));               \
  }
#define DEFINE_STORE(space, name, stride, type, rounding)                                \
  OVERLOAD void PASTE(VECTOR(name), rounding)(type data, size_t offset, space half* p) { \
    STORE(PASTE(VECTOR(convert_half), rounding)(data), p + offset * stride);             \
  }
#define DEFINE_STORES(...)        \
  DEFINE_STORE(__VA_ARGS__, )     \
  DEFINE_STORE(__VA_ARGS__, _rte) \
  DEFINE_STORE(__VA_ARGS__, _rtz) \
  DEFINE_STORE(__VA_ARGS__, _rtp) \
  DEFINE_STORE(__VA_ARGS__, _rtn)

FOR_EACH_SPACE(DEFINE_LOAD, vload_half, WIDTH)
FOR_EACH_WRITABLE_SPACE(DEFINE_STORES, vstore_half, WIDTH, floatn)
FOR_EACH_WRITABLE_SPACE(DEFINE_STORES, vstore_half, WIDTH, doublen)

#if WIDTH > 1
FOR_EACH_SPACE(DEFINE_LOAD, vloada_half, vec_step(halfn))
FOR_EACH_WRITABLE_SPACE(DEFINE_STORES, vstorea_half, vec_step(halfn), floatn)
FOR_EACH_WRITABLE_SPACE(DEFINE_STORES, vstorea_half, vec_step(halfn), doublen)
#endif

// cl_ext_float_atomics.
//
// For each TYPE in: float double
#define WIDTH 1
#include "explicit.h"
#include "gentype.h"

#pragma clang diagnostic ignored "-Watomic-alignment"

typedef PASTE(atomic_, TYPE) atomic;

/// Tries until no other work-item has got in between.
#define DEFINE_RETRIED(space, name, result)                                                            \
  DEFINE_FORMS(TYPE, atomic_fetch_##name, (volatile space atomic * object, TYPE operand), {            \
    space ugentype* const bits = (space ugentype*)object;                                              \
    ugentype seen = __atomic_load_n(bits, __ATOMIC_RELAXED);                                           \
    while (!__atomic_compare_exchange_n(bits, &seen, bits_of(result(from_bits(seen), operand)), false, \
                                        order, __ATOMIC_RELAXED)) {                                    \
    }                                                                                                  \
    return from_bits(seen);                                                                            \
  })

#define DEFINE_UPDATES(space)                                                          \
  DEFINE_FORMS(TYPE, atomic_fetch_add, (volatile space atomic * object, TYPE operand), \
               return __atomic_fetch_add((space TYPE*)object, operand, order))         \
  DEFINE_FORMS(TYPE, atomic_fetch_sub, (volatile space atomic * object, TYPE operand), \
               return __atomic_fetch_add((space TYPE*)object, -operand, order))        \
  DEFINE_RETRIED(space, min, fmin)                                                     \
  DEFINE_RETRIED(space, max, fmax)

FOR_EACH_ATOMIC_SPACE(DEFINE_UPDATES)

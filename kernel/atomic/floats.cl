// The atomic functions of cl_ext_float_atomics.
//
// For each TYPE in: float double
#define WIDTH 1
#include "explicit.h"
#include "gentype.h"

typedef PASTE(atomic_, TYPE) atomic;

/// A compare-and-swap loop that stores `result`, which is computed from `seen`, and returns the old value.
#define RETRY(space, result)                                                                             \
  {                                                                                                      \
    space ugentype* const bits = (space ugentype*)object;                                                \
    ugentype seen = __atomic_load_n(bits, __ATOMIC_RELAXED);                                             \
    while (!__atomic_compare_exchange_n(bits, &seen, bits_of(result), false, order, __ATOMIC_RELAXED)) { \
    }                                                                                                    \
    return from_bits(seen);                                                                              \
  }

/// Adds `term` atomically. If the target's instruction flushes subnormals, a tiny term uses the loop instead.
/// A subnormal cannot change a sum whose other term is at least 2^-100.
#define ADD(space, term)                                               \
  {                                                                    \
    if (__weft_atomic_add_flushes_subnormals() && sizeof(TYPE) == 4 && \
        __builtin_elementwise_abs(term) < 0x1p-100f)                   \
      RETRY(space, from_bits(seen) + (term))                           \
    return __atomic_fetch_add((space TYPE*)object, term, order);       \
  }

#define DEFINE_UPDATE(space, name, ...) \
  DEFINE_FORMS(space, TYPE, atomic_fetch_##name, (volatile space atomic * object, TYPE operand), __VA_ARGS__)

#define DEFINE_UPDATES(space)                                             \
  DEFINE_UPDATE(space, add, ADD(space, operand))                          \
  DEFINE_UPDATE(space, sub, ADD(space, -operand))                         \
  DEFINE_UPDATE(space, min, RETRY(space, fmin(from_bits(seen), operand))) \
  DEFINE_UPDATE(space, max, RETRY(space, fmax(from_bits(seen), operand)))

FOR_EACH_ATOMIC_SPACE(DEFINE_UPDATES)

// The C11 atomic functions on integers and floating-point numbers.
//
// For each TYPE in: int uint long ulong float double
#define WIDTH 1
#include "explicit.h"
#include "gentype.h"

typedef PASTE(atomic_, TYPE) atomic;

#define BITS_IN(space) ((space ugentype*)object)

#define DEFINE_ACCESSES(space)                                                                               \
  OVERLOAD void atomic_init(volatile space atomic* object, TYPE value) { *BITS_IN(space) = bits_of(value); } \
  DEFINE_FORMS(space, TYPE, atomic_load, (volatile space atomic * object),                                   \
               return from_bits(__atomic_load_n(BITS_IN(space), order)))                                     \
  DEFINE_FORMS(space, void, atomic_store, (volatile space atomic * object, TYPE value),                      \
               __atomic_store_n(BITS_IN(space), bits_of(value), order))                                      \
  DEFINE_FORMS(space, TYPE, atomic_exchange, (volatile space atomic * object, TYPE value),                   \
               return from_bits(__atomic_exchange_n(BITS_IN(space), bits_of(value), order)))

FOR_EACH_ATOMIC_SPACE(DEFINE_ACCESSES)

#define SWAP(space, order) \
  __atomic_compare_exchange_n(BITS_IN(space), &seen, bits_of(value), false, order, order)

// The weak form is implemented as the strong one. Any pair of orders other than two relaxed ones is
// strengthened to seq_cst.
#define DEFINE_SWAP(name, space, expected_space)                                                          \
  OVERLOAD bool name##_explicit(volatile space atomic* object, expected_space TYPE* expected, TYPE value, \
                                memory_order success, memory_order failure, memory_scope scope) {         \
    object = IN_SCOPE(space, object, scope);                                                              \
    ugentype seen = bits_of(*expected);                                                                   \
    const bool relaxed = success == memory_order_relaxed && failure == memory_order_relaxed;              \
    const bool swapped = relaxed ? SWAP(space, __ATOMIC_RELAXED) : SWAP(space, __ATOMIC_SEQ_CST);         \
    if (!swapped) *expected = from_bits(seen);                                                            \
    return swapped;                                                                                       \
  }                                                                                                       \
  OVERLOAD bool name##_explicit(volatile space atomic* object, expected_space TYPE* expected, TYPE value, \
                                memory_order success, memory_order failure) {                             \
    return name##_explicit(object, expected, value, success, failure, memory_scope_device);               \
  }                                                                                                       \
  OVERLOAD bool name(volatile space atomic* object, expected_space TYPE* expected, TYPE value) {          \
    return name##_explicit(object, expected, value, memory_order_seq_cst, memory_order_seq_cst);          \
  }

#define DEFINE_SWAPS(space, expected_space)                          \
  DEFINE_SWAP(atomic_compare_exchange_strong, space, expected_space) \
  DEFINE_SWAP(atomic_compare_exchange_weak, space, expected_space)

DEFINE_SWAPS(global, global)
DEFINE_SWAPS(global, local)
DEFINE_SWAPS(global, private)
DEFINE_SWAPS(local, global)
DEFINE_SWAPS(local, local)
DEFINE_SWAPS(local, private)
DEFINE_SWAPS(generic, generic)

#if !IS_FLOAT(TYPE)

#define DEFINE_UPDATE(space, operation, operand_type)                  \
  DEFINE_FORMS(space, TYPE, atomic_fetch_##operation,                  \
               (volatile space atomic * object, operand_type operand), \
               return __atomic_fetch_##operation((space TYPE*)object, (TYPE)operand, order))

#define DEFINE_UPDATES(space)     \
  DEFINE_UPDATE(space, add, TYPE) \
  DEFINE_UPDATE(space, sub, TYPE) \
  DEFINE_UPDATE(space, min, TYPE) \
  DEFINE_UPDATE(space, max, TYPE) \
  DEFINE_UPDATE(space, and, TYPE) \
  DEFINE_UPDATE(space, or, TYPE)  \
  DEFINE_UPDATE(space, xor, TYPE)

FOR_EACH_ATOMIC_SPACE(DEFINE_UPDATES)

// atomic_fetch_add and atomic_fetch_sub on an atomic_uintptr_t take a ptrdiff_t.
#if IS_UNSIGNED(TYPE) && BITS(TYPE) == __INTPTR_WIDTH__
#define DEFINE_MOVES(space) DEFINE_UPDATE(space, add, ptrdiff_t) DEFINE_UPDATE(space, sub, ptrdiff_t)
FOR_EACH_ATOMIC_SPACE(DEFINE_MOVES)
#endif

#endif

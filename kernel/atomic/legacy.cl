// The atomic functions of OpenCL 1.x: atomic_*, and atom_* from the extensions.
//
// For each TYPE in: int uint long ulong
#define WIDTH 1
#include "gentype.h"

#define DEFINE_UPDATE(name, space, operation)                                    \
  OVERLOAD TYPE name(volatile space TYPE* object, TYPE operand) {                \
    return __atomic_##operation((space TYPE*)object, operand, __ATOMIC_RELAXED); \
  }

// The specification makes all of these relaxed. But programs build locks from the two exchanges and omit the
// fences, so on a CPU the exchanges acquire and release. Such locks never worked on GPUs, where fences are
// slow.
#define EXCHANGE_ORDER(order) (__weft_has_relaxed_legacy_exchanges() ? __ATOMIC_RELAXED : order)

#define DEFINE_ATOMICS(prefix, space)                                                                \
  DEFINE_UPDATE(prefix##add, space, fetch_add)                                                       \
  DEFINE_UPDATE(prefix##sub, space, fetch_sub)                                                       \
  DEFINE_UPDATE(prefix##min, space, fetch_min)                                                       \
  DEFINE_UPDATE(prefix##max, space, fetch_max)                                                       \
  DEFINE_UPDATE(prefix##and, space, fetch_and)                                                       \
  DEFINE_UPDATE(prefix## or, space, fetch_or)                                                        \
  DEFINE_UPDATE(prefix## xor, space, fetch_xor)                                                      \
  OVERLOAD TYPE prefix##inc(volatile space TYPE* object) { return prefix##add(object, K(1)); }       \
  OVERLOAD TYPE prefix##dec(volatile space TYPE* object) { return prefix##sub(object, K(1)); }       \
  OVERLOAD TYPE prefix##xchg(volatile space TYPE* object, TYPE value) {                              \
    return __atomic_exchange_n((space TYPE*)object, value, EXCHANGE_ORDER(__ATOMIC_ACQ_REL));        \
  }                                                                                                  \
  OVERLOAD TYPE prefix##cmpxchg(volatile space TYPE* object, TYPE expected, TYPE value) {            \
    __atomic_compare_exchange_n((space TYPE*)object, &expected, value, false,                        \
                                EXCHANGE_ORDER(__ATOMIC_ACQ_REL), EXCHANGE_ORDER(__ATOMIC_ACQUIRE)); \
    return expected;                                                                                 \
  }

DEFINE_ATOMICS(atom_, global)
DEFINE_ATOMICS(atom_, local)
DEFINE_ATOMICS(atom_, generic)

#if BITS(TYPE) == 32
DEFINE_ATOMICS(atomic_, global)
DEFINE_ATOMICS(atomic_, local)
DEFINE_ATOMICS(atomic_, generic)
#endif

#if BITS(TYPE) == 32 && IS_SIGNED(TYPE)
#define DEFINE_FLOAT_EXCHANGE(space)                                          \
  OVERLOAD float atomic_xchg(volatile space float* object, float value) {     \
    return as_float(atomic_xchg((volatile space int*)object, as_int(value))); \
  }
DEFINE_FLOAT_EXCHANGE(global)
DEFINE_FLOAT_EXCHANGE(local)
DEFINE_FLOAT_EXCHANGE(generic)
#endif

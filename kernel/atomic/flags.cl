// The C11 atomic functions on atomic_flag.
#include "explicit.h"

#define DEFINE_FLAG_FUNCTIONS(space)                                                         \
  DEFINE_FORMS(space, bool, atomic_flag_test_and_set, (volatile space atomic_flag * object), \
               return __atomic_exchange_n((space int*)object, 1, order) != 0)                \
  DEFINE_FORMS(space, void, atomic_flag_clear, (volatile space atomic_flag * object),        \
               __atomic_store_n((space int*)object, 0, order))

FOR_EACH_ATOMIC_SPACE(DEFINE_FLAG_FUNCTIONS)

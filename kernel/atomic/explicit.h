// Each C11 atomic function has three forms: with an order and a scope, with only an order, and with neither.
// With a constant order, one atomic instruction is left once the call is inlined.
#pragma once

#include "overloads.h"

#define UNPACK(...) __VA_ARGS__

/// Returns `object`, so that the atomic instructions which use the result get the scope.
#define IN_SCOPE(space, object, scope) __weft_in_scope_##space((space void*)object, scope)

/// Defines the three forms. `parameters` is a list in parentheses, whose first is `object`, a pointer into
/// `space`. The remaining arguments are the function's body, which may use `order`.
#define DEFINE_FORMS(space, result, name, parameters, ...)                                     \
  OVERLOAD result name##_explicit(UNPACK parameters, memory_order order, memory_scope scope) { \
    object = IN_SCOPE(space, object, scope);                                                   \
    __VA_ARGS__;                                                                               \
  }                                                                                            \
  OVERLOAD result name##_explicit(UNPACK parameters, memory_order order) {                     \
    object = IN_SCOPE(space, object, memory_scope_device);                                     \
    __VA_ARGS__;                                                                               \
  }                                                                                            \
  OVERLOAD result name(UNPACK parameters) {                                                    \
    const memory_order order = memory_order_seq_cst;                                           \
    object = IN_SCOPE(space, object, memory_scope_device);                                     \
    __VA_ARGS__;                                                                               \
  }

#define FOR_EACH_ATOMIC_SPACE(macro) macro(global) macro(local) macro(generic)

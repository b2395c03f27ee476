// Each of the C11 atomic functions has three forms: with an order and a scope, with an order, and with
// neither.
//
// Every scope is served as the widest. A constant order leaves one instruction once the call is inlined.
#pragma once

#include "overloads.h"

#define UNPACK(...) __VA_ARGS__

/// Defines the three forms. `parameters` are in parentheses, and the statements that follow them use `order`.
#define DEFINE_FORMS(result, name, parameters, ...)                                                     \
  OVERLOAD result name##_explicit(UNPACK parameters, memory_order order, memory_scope) { __VA_ARGS__; } \
  OVERLOAD result name##_explicit(UNPACK parameters, memory_order order) { __VA_ARGS__; }               \
  OVERLOAD result name(UNPACK parameters) {                                                             \
    const memory_order order = memory_order_seq_cst;                                                    \
    __VA_ARGS__;                                                                                        \
  }

#define FOR_EACH_ATOMIC_SPACE(macro) macro(global) macro(local) macro(generic)

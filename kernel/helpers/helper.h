// Back ends turn some operations into calls to the C library or to the compiler's run-time library. Native
// code imports nothing, so it carries those of these functions that it calls.
#pragma once

#include "overloads.h"

/// The attribute keeps a helper from being optimised into a call to itself.
#define HELPER(name) __attribute__((no_builtin)) PASTE(__weft_helper_, name)

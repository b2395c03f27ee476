// LLVM's back ends lower some operations to calls into libc or compiler-rt. A kernel's native code imports
// nothing, so this folder implements those functions, and each kernel links the ones that it calls.
#pragma once

#include "overloads.h"

/// Names the implementation of the library function `name`. `no_builtin` stops LLVM from optimising its body
/// into a call to that same function.
#define HELPER(name) __attribute__((no_builtin)) PASTE(__weft_helper_, name)

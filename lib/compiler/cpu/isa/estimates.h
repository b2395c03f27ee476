#pragma once

#include <llvm/IR/Function.h>

namespace weft {

/// Turns the library's estimates of 1/sqrt(x) into x86's instructions on registers of `register_bits`. With
/// no such instructions (zero bits), and for shapes that fill no register, it computes the real thing.
///
///     llvm.pow(<32 x float> x, -0.5)   =>   two vrsqrt14ps
///
/// See RSQRT_ESTIMATE in kernel/include/primitives.h. Tests: tests/compiler/cpu/lower_estimates.ll.
void lower_estimates(llvm::Function& function, unsigned register_bits);

}  // namespace weft

#pragma once

#include <llvm/IR/Function.h>

#include "target/isa.h"

namespace weft {

/// Replaces estimates of `1 / sqrt(x)` with the instructions of an x86 level. Scalars use the same
/// instructions as vectors, so that the result does not depend on the gang. Doubles are left for
/// lower_estimates_exactly unless the level has AVX-512.
///
///     estimate(<32 x float> x)   =>   two vrsqrt14ps
///
/// Tests: tests/compiler/cpu/lower_estimates.ll.
void lower_x86_estimates(llvm::Function& function, const IsaLevel& level);

}  // namespace weft

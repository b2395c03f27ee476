#pragma once

#include <llvm/IR/Function.h>

// Workarounds for patterns that LLVM 22's code generators miscompile. Each rewrites the pattern into another
// form.
namespace weft {

/// LLVM miscompiles an absolute difference whose operands have known high bits.
///
///     max(x, y) - min(x, y)   or   x > y ? x - y : y - x   =>   sub_sat(x, y) | sub_sat(y, x)
void lower_absolute_differences(llvm::Function& function);

/// On x86, LLVM miscompiles the high bits of a 64-bit vector product whose operands it knows to fit 16 bits.
/// Instruction selection can know more about the operands than IR analyses do, so this fences every product
/// that is shifted right.
///
///     x * y >> n   =>   fence(x * y) >> n
void fence_shifted_products(llvm::Function& function);

}  // namespace weft

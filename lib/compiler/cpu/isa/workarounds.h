#pragma once

#include <llvm/IR/Function.h>

// Rewrites of the patterns that LLVM 22's back ends miscompile, so that they do not recognise them.
namespace weft {

/// An absolute difference is wrong if its operands have known high bits.
///
///     max(x, y) - min(x, y)   or   x > y ? x - y : y - x   =>   sub_sat(x, y) | sub_sat(y, x)
void lower_absolute_differences(llvm::Function& function);

/// On x86, the high bits of a 64-bit product are wrong if the back end finds that its operands fit shorts. It
/// can know more about them than LLVM's analyses do, so this goes by the shift alone.
///
///     x * y >> n   =>   fence(x * y) >> n
void fence_shifted_products(llvm::Function& function);

}  // namespace weft

#pragma once

#include <llvm/IR/Function.h>

namespace weft {

/// Rewrites the patterns that LLVM 22's back ends miscompile, so that they do not recognise them:
///
/// - absolute differences whose operands have known high bits
///
///       max(x, y) - min(x, y)   or   x > y ? x - y : y - x   =>   sub_sat(x, y) | sub_sat(y, x)
///
/// - the high bits of a 64-bit product of vectors of shorts, which lose their sign
///
///       (long)x * (long)y   =>   (long)((int)x * (int)y)
void avoid_back_end_faults(llvm::Function& function);

}  // namespace weft

#include <llvm/IR/PatternMatch.h>

#include "compiler/ir/editing.h"
#include "compiler/vulkan/lower/passes.h"

namespace weft::vulkan {

using namespace llvm;

bool disguise_wrapping_products(Function& entry) {
  using namespace PatternMatch;
  bool changed = false;
  for (BinaryOperator* product : find_all<BinaryOperator>(entry)) {
    Value* x = nullptr;
    const APInt* factor = nullptr;
    if (!match(product, m_c_Mul(m_Value(x), m_APInt(factor))) || factor->getBitWidth() > 32 ||
        factor->isPowerOf2() || product->hasNoUnsignedWrap() || product->hasNoSignedWrap())
      continue;
    IRBuilder<> builder(product);
    replace(*product, builder.CreateSub(builder.CreateMul(x, builder.getInt(*factor + 1)), x));
    changed = true;
  }
  return changed;
}

}  // namespace weft::vulkan

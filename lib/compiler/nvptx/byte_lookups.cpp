#include <llvm/IR/PatternMatch.h>

#include "compiler/ir/editing.h"
#include "compiler/nvptx/passes.h"
#include "compiler/nvptx/ptx.h"

namespace weft {

using namespace llvm;
using namespace PatternMatch;

bool extract_index_bytes(Function& item) {
  bool changed = false;
  for (BinaryOperator* masking : find_all<BinaryOperator>(item)) {
    Value* word = nullptr;
    uint64_t shift = 0;
    if (!masking->getType()->isIntegerTy(32) ||
        !(match(masking, m_And(m_LShr(m_Value(word), m_ConstantInt(shift)), m_SpecificInt(0xff))) ||
          match(masking, m_LShr(m_Value(word), m_SpecificInt(24)))))
      continue;
    if (masking->getOpcode() == Instruction::LShr) shift = 24;
    const auto is_address = [](const User* user) { return isa<GetElementPtrInst>(user); };
    const auto indexes = [&](const User* user) {
      return is_address(user) || (isa<ZExtInst>(user) && all_of(user->users(), is_address));
    };
    if (shift % 8 != 0 || shift > 24 || masking->use_empty() || !all_of(masking->users(), indexes)) continue;
    IRBuilder<> builder(masking);
    // Each hexadecimal digit of the selector chooses one byte of the result. 4 is a byte of the zero.
    replace(*masking, emit_pure_ptx(builder, "prmt.b32",
                                    {word, builder.getInt32(0), builder.getInt32(0x4440 + shift / 8)}));
    changed = true;
  }
  return changed;
}

}  // namespace weft

#include "compiler/simt/emit.h"

#include <llvm/IR/ConstantRange.h>

#include "compiler/ir/primitives.h"

namespace weft {

using namespace llvm;

Value* emit_for_elements(IRBuilderBase& builder, ArrayRef<Value*> operands,
                         function_ref<Value*(ArrayRef<Value*>)> each) {
  auto* type = dyn_cast<FixedVectorType>(operands.front()->getType());
  if (!type) return each(operands);
  Value* result = nullptr;
  for (unsigned i = 0; i < type->getNumElements(); ++i) {
    SmallVector<Value*> elements;
    for (Value* operand : operands) elements.push_back(builder.CreateExtractElement(operand, i));
    Value* element = each(elements);
    if (i == 0) result = PoisonValue::get(type->getWithNewType(element->getType()));
    result = builder.CreateInsertElement(result, element, i);
  }
  return result;
}

Value* emit_group_id(IRBuilderBase& builder, const CallInst& query, function_ref<Value*()> hardware_id) {
  const bool is_small = query.getRange().has_value();
  Type* type = is_small ? builder.getInt32Ty() : query.getType();
  Value* first = builder.CreateTrunc(emit_query(builder, Primitive::first_group, dimension_of(&query)), type);
  return builder.CreateAdd(first, builder.CreateZExt(hardware_id(), type), "group_id", true, is_small);
}

}  // namespace weft

#include "compiler/ir/parts.h"

namespace weft {

using namespace llvm;

namespace {

/// Returns the types of an aggregate's or a vector's members, or nothing for a scalar.
SmallVector<Type*, 4> member_types(Type* type) {
  if (const auto* vector = dyn_cast<FixedVectorType>(type))
    return SmallVector<Type*, 4>(vector->getNumElements(), vector->getElementType());
  if (type->isArrayTy())
    return SmallVector<Type*, 4>(type->getArrayNumElements(), type->getArrayElementType());
  return SmallVector<Type*, 4>(type->subtypes());
}

bool is_scalar(const Type* type) { return type->isIntOrPtrTy() || type->isFloatingPointTy(); }

}  // namespace

SmallVector<Type*, 4> part_types(Type* type) {
  if (is_scalar(type)) return {type};
  SmallVector<Type*, 4> types;
  for (Type* member : member_types(type)) append_range(types, part_types(member));
  return types;
}

Values take_apart(IRBuilderBase& builder, Value* value) {
  Type* type = value->getType();
  if (is_scalar(type)) return {value};
  Values parts;
  for (unsigned i = 0, count = member_types(type).size(); i < count; ++i) {
    Value* member =
        type->isVectorTy() ? builder.CreateExtractElement(value, i) : builder.CreateExtractValue(value, i);
    append_range(parts, take_apart(builder, member));
  }
  return parts;
}

Value* put_together(IRBuilderBase& builder, Type* type, ArrayRef<Value*>& parts) {
  if (is_scalar(type)) {
    Value* scalar = parts.front();
    parts = parts.drop_front();
    return scalar;
  }
  Value* whole = PoisonValue::get(type);
  for (auto [i, member_type] : enumerate(member_types(type))) {
    Value* member = put_together(builder, member_type, parts);
    whole = type->isVectorTy() ? builder.CreateInsertElement(whole, member, i)
                               : builder.CreateInsertValue(whole, member, i);
  }
  return whole;
}

}  // namespace weft

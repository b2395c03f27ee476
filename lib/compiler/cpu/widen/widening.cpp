#include "compiler/cpu/widen/widening.h"

#include <llvm/ADT/SmallVectorExtras.h>

#include "compiler/ir/parts.h"

namespace weft {

using namespace llvm;

namespace {

Type* offset_type(const IRBuilderBase& builder, Type* type) {
  return type->isPointerTy() ? builder.GetInsertBlock()->getDataLayout().getIndexType(type) : type;
}

Value* add(IRBuilderBase& builder, Value* base, Value* offset) {
  return base->getType()->isPtrOrPtrVectorTy() ? builder.CreatePtrAdd(base, offset)
                                               : builder.CreateAdd(base, offset);
}

Value* spread_over_row(GangBuilder& builder, Value* base, int64_t stride) {
  const unsigned lanes = builder.gang().lanes;
  if (stride == 0) return builder.CreateVectorSplat(lanes, base);
  SmallVector<Constant*> offsets;
  for (int64_t lane = 0; lane < lanes; ++lane)
    offsets.push_back(ConstantInt::getSigned(offset_type(builder, base->getType()), lane * stride));
  return add(builder, base->getType()->isPointerTy() ? base : builder.CreateVectorSplat(lanes, base),
             ConstantVector::get(offsets));
}

}  // namespace

Values Widening::parts(Value* value) {
  const Shape found = shape(value);
  if (!found.exact()) return values_.at(value).parts;
  if (found.uniform())
    return map_to_vector<4>(take_apart(builder, base(value)),
                            [&](Value* part) { return builder.splat(part); });

  SmallVector<Values> rows_of_part(part_types(value->getType()).size());
  for (unsigned row = 0; row < builder.gang().rows; ++row)
    for (auto [rows, part] : zip(rows_of_part, take_apart(builder, base(value, row))))
      rows.push_back(spread_over_row(builder, part, found.stride));
  return map_to_vector<4>(rows_of_part, [&](const Values& rows) { return builder.concatenate(rows); });
}

Value* Widening::base(Value* value, unsigned row) const {
  const auto found = values_.find(value);
  if (found == values_.end()) return value;  // A constant, an argument or an alloca.
  const Values& bases = found->second.bases;
  return bases[bases.size() == 1 ? 0 : row];
}

Value* Widening::holds(Value* value) const {
  return shape(value).exact() ? builder.getTrue() : values_.at(value).holds;
}

Value* Widening::in_lane(Value* value, unsigned row, unsigned lane) {
  const int64_t offset = shape(value).stride * lane;
  if (offset == 0) return base(value, row);
  return add(builder, base(value, row),
             ConstantInt::getSigned(offset_type(builder, value->getType()), offset));
}

}  // namespace weft

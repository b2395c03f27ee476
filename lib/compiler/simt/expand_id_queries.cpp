#include "compiler/ir/editing.h"
#include "compiler/ir/primitives.h"
#include "compiler/simt/passes.h"

namespace weft {

using namespace llvm;

namespace {

/// Emits a * b + c. With 32-bit operands, it is known not to overflow.
Value* multiply_add(IRBuilderBase& builder, Value* a, Value* b, Value* c) {
  const bool is_narrow = a->getType()->isIntegerTy(32);
  return builder.CreateAdd(builder.CreateMul(a, b, "", true, is_narrow), c, "", true, is_narrow);
}

/// Returns the call's replacement, or null if it is not expanded here.
Value* expand(CallInst& call, bool small_ids, uint32_t sub_group_size) {
  IRBuilder<> builder(&call);
  Type* type = small_ids ? builder.getInt32Ty() : builder.getInt64Ty();
  const auto ask = [&](Primitive query, unsigned dimension) {
    return builder.CreateTrunc(emit_query(builder, query, dimension), type);
  };
  switch (const unsigned i = dimension_of(&call); primitive_of(&call)) {
    case Primitive::global_id: {
      Value* within = builder.CreateAdd(ask(Primitive::global_offset, i), ask(Primitive::local_id, i), "",
                                        true, small_ids);
      Value* id =
          multiply_add(builder, ask(Primitive::group_id, i), ask(Primitive::enqueued_local_size, i), within);
      return builder.CreateZExt(id, call.getType(), "global_id");
    }
    case Primitive::sub_group_id: {
      type = builder.getInt32Ty();
      Value* row = multiply_add(builder, ask(Primitive::local_id, 2), ask(Primitive::local_size, 1),
                                ask(Primitive::local_id, 1));
      Value* linear = multiply_add(builder, row, ask(Primitive::local_size, 0), ask(Primitive::local_id, 0));
      return builder.CreateUDiv(linear, builder.getInt32(sub_group_size));
    }
    default: return nullptr;
  }
}

}  // namespace

void expand_id_queries(Function& item, bool small_ids, uint32_t sub_group_size) {
  for (CallInst* call : find_all<CallInst>(item))
    if (Value* expanded = expand(*call, small_ids, sub_group_size)) replace(*call, expanded);
}

}  // namespace weft

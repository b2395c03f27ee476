#include "compiler/cpu/analysis/group_extent.h"
#include "compiler/cpu/widen/passes.h"
#include "compiler/ir/editing.h"

namespace weft {

using namespace llvm;

namespace {

void unfold_ids(IRBuilderBase& builder, ArrayRef<CallInst*> queries, Value* linear_id, const Tiling& tiling) {
  Value* rest = builder.CreateTrunc(linear_id, builder.getInt32Ty());
  std::array<Value*, 3> ids{};
  for (unsigned d = 0; d < 2; ++d) {
    Value* size = builder.CreateTrunc(emit_local_size(builder, tiling, d), builder.getInt32Ty());
    ids[d] = builder.CreateURem(rest, size);
    rest = builder.CreateUDiv(rest, size);
  }
  ids[2] = rest;
  for (CallInst* query : queries)
    replace(*query, builder.CreateZExt(ids[dimension_of(query)], query->getType()));
}

}  // namespace

void map_ids(Function& item, const Tiling& tiling) {
  const SmallVector<CallInst*> queries = calls_to(item, Primitive::local_id);
  BasicBlock* body = split_off_allocas(item);
  item.getEntryBlock().getTerminator()->eraseFromParent();
  IRBuilder<> builder(&item.getEntryBlock());
  Value* id = emit_query(builder, Primitive::local_id, 0);
  if (tiling.flat) unfold_ids(builder, queries, id, tiling);

  Value* extent = emit_extent(builder, tiling, 0);
  const auto* known = dyn_cast<ConstantInt>(extent);
  if (known && known->getZExtValue() % tiling.gang.lanes == 0) {
    builder.CreateBr(body);
    return;
  }
  // The surplus lanes' ids lie outside the range that specialize_queries promised.
  for (CallInst* query : calls_to(item, Primitive::local_id)) query->removeRetAttr(Attribute::Range);
  Value* narrow_id = builder.CreateTrunc(id, builder.getInt32Ty(), "", true, true);
  BasicBlock* outside = add_block(builder, "outside");
  builder.CreateCondBr(builder.CreateICmpSLT(narrow_id, builder.CreateTrunc(extent, builder.getInt32Ty())),
                       body, outside);
  ReturnInst::Create(item.getContext(), outside);
}

}  // namespace weft

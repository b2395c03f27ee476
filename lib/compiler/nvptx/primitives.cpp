#include "compiler/ir/primitives.h"

#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

#include "compiler/ir/editing.h"
#include "compiler/nvptx/passes.h"
#include "compiler/nvptx/ptx.h"
#include "compiler/simt/emit.h"
#include "target/nvptx.h"

namespace weft {

using namespace llvm;

namespace {

using Registers = std::array<Intrinsic::ID, 3>;
constexpr Registers thread_ids{Intrinsic::nvvm_read_ptx_sreg_tid_x, Intrinsic::nvvm_read_ptx_sreg_tid_y,
                               Intrinsic::nvvm_read_ptx_sreg_tid_z};
constexpr Registers block_sizes{Intrinsic::nvvm_read_ptx_sreg_ntid_x, Intrinsic::nvvm_read_ptx_sreg_ntid_y,
                                Intrinsic::nvvm_read_ptx_sreg_ntid_z};
constexpr Registers block_ids{Intrinsic::nvvm_read_ptx_sreg_ctaid_x, Intrinsic::nvvm_read_ptx_sreg_ctaid_y,
                              Intrinsic::nvvm_read_ptx_sreg_ctaid_z};

/// Reads a special register, with the range that specialize_queries gave the query.
Value* read_register(IRBuilderBase& builder, Intrinsic::ID id, const CallInst& query) {
  auto* value = cast<CallInst>(builder.CreateIntrinsic(builder.getInt32Ty(), id, {}));
  if (const std::optional<ConstantRange> range = query.getRange())
    value->addRangeRetAttr(range->zextOrTrunc(32));
  return value;
}

Value* active_lanes(IRBuilderBase& builder) {
  return emit_ordered_ptx(builder, "activemask.b32", builder.getInt32Ty());
}

Value* shuffle(IRBuilderBase& builder, Value* value, Value* lane) {
  Value* lanes = active_lanes(builder);
  const auto move_word = [&](ArrayRef<Value*> word) {
    return emit_ordered_ptx(builder, "shfl.sync.idx.b32", builder.getInt32Ty(),
                            {word[0], lane, builder.getInt32(nvptx::warp_size - 1), lanes});
  };
  Type* words = FixedVectorType::get(builder.getInt32Ty(), value->getType()->getIntegerBitWidth() / 32);
  return builder.CreateBitCast(emit_for_elements(builder, builder.CreateBitCast(value, words), move_word),
                               value->getType());
}

/// Returns the call's replacement, or null if it is not lowered here.
Value* lower(CallInst& call) {
  IRBuilder<> builder(&call);
  const auto widened = [&](Value* value) { return builder.CreateZExt(value, call.getType()); };
  switch (primitive_of(&call)) {
    case Primitive::local_id: return widened(read_register(builder, thread_ids[dimension_of(&call)], call));
    case Primitive::local_size:
      return widened(read_register(builder, block_sizes[dimension_of(&call)], call));
    case Primitive::group_id:
      return widened(emit_group_id(
          builder, call, [&] { return read_register(builder, block_ids[dimension_of(&call)], call); }));
    case Primitive::lane: return read_register(builder, Intrinsic::nvvm_read_ptx_sreg_laneid, call);
    case Primitive::barrier: return emit_ordered_ptx(builder, "bar.sync 0", call.getType());
    case Primitive::sub_group_barrier: return emit_ordered_ptx(builder, "bar.warp.sync -1", call.getType());
    case Primitive::ballot:
      return emit_ordered_ptx(builder, "vote.sync.ballot.b32", call.getType(),
                              {call.getArgOperand(0), active_lanes(builder)});
    case Primitive::shuffle_32:
    case Primitive::shuffle_64: return shuffle(builder, call.getArgOperand(0), call.getArgOperand(1));
    default: return nullptr;
  }
}

}  // namespace

void lower_address_space_tests(Function& item) {
  for (const auto& [test, intrinsic] : {std::pair{Primitive::is_local, Intrinsic::nvvm_isspacep_shared},
                                        std::pair{Primitive::is_private, Intrinsic::nvvm_isspacep_local}}) {
    for (CallInst* call : calls_to(item, test))
      replace(*call, IRBuilder<>(call).CreateIntrinsic(call->getType(), intrinsic, {call->getArgOperand(0)}));
  }
}

void lower_nvptx_primitives(Function& item) {
  for (CallInst* call : find_all<CallInst>(item))
    if (Value* lowered = lower(*call)) replace(*call, lowered);
}

}  // namespace weft

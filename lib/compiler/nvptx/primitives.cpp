#include "compiler/ir/primitives.h"

#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

#include "compiler/ir/editing.h"
#include "compiler/nvptx/passes.h"
#include "compiler/nvptx/ptx.h"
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

/// a * b + c, where nothing wraps if the type is the narrow one.
Value* multiply_add(IRBuilderBase& builder, Value* a, Value* b, Value* c) {
  const bool is_narrow = a->getType()->isIntegerTy(32);
  return builder.CreateAdd(builder.CreateMul(a, b, "", true, is_narrow), c, "", true, is_narrow);
}

/// Null for a call that stays.
Value* expand(CallInst& call, bool small_ids) {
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
      return builder.CreateUDiv(linear, builder.getInt32(nvptx::warp_size));
    }
    case Primitive::is_local:
      return builder.CreateIntrinsic(call.getType(), Intrinsic::nvvm_isspacep_shared,
                                     {call.getArgOperand(0)});
    case Primitive::is_private:
      return builder.CreateIntrinsic(call.getType(), Intrinsic::nvvm_isspacep_local, {call.getArgOperand(0)});
    default: return nullptr;
  }
}

/// With the bounds that specialize_queries has given the query.
Value* read_register(IRBuilderBase& builder, Intrinsic::ID id, const CallInst& query) {
  auto* value = cast<CallInst>(builder.CreateIntrinsic(builder.getInt32Ty(), id, {}));
  if (const std::optional<ConstantRange> range = query.getRange())
    value->addRangeRetAttr(range->zextOrTrunc(32));
  return value;
}

/// A launch that is too large for CUDA, or has groups of several sizes, is made in parts.
Value* group_id(IRBuilderBase& builder, const CallInst& query) {
  const unsigned dimension = dimension_of(&query);
  const bool is_small = query.getRange().has_value();
  Type* type = is_small ? builder.getInt32Ty() : query.getType();
  Value* first = builder.CreateTrunc(emit_query(builder, Primitive::first_group, dimension), type);
  Value* block = builder.CreateZExt(read_register(builder, block_ids[dimension], query), type);
  return builder.CreateAdd(first, block, "group_id", true, is_small);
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

/// Null for a call that stays.
Value* lower(CallInst& call) {
  IRBuilder<> builder(&call);
  const auto widened = [&](Value* value) { return builder.CreateZExt(value, call.getType()); };
  switch (primitive_of(&call)) {
    case Primitive::local_id: return widened(read_register(builder, thread_ids[dimension_of(&call)], call));
    case Primitive::local_size:
      return widened(read_register(builder, block_sizes[dimension_of(&call)], call));
    case Primitive::group_id: return widened(group_id(builder, call));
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

void expand_gpu_queries(Function& item, const Specialization& specialization) {
  for (CallInst* call : find_all<CallInst>(item))
    if (Value* expanded = expand(*call, specialization.small_ids)) replace(*call, expanded);
}

void lower_gpu_primitives(Function& item) {
  for (CallInst* call : find_all<CallInst>(item))
    if (Value* lowered = lower(*call)) replace(*call, lowered);
}

}  // namespace weft

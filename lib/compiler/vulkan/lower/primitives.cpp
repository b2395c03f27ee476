#include "compiler/ir/primitives.h"

#include "compiler/ir/editing.h"
#include "compiler/ir/lockstep.h"
#include "compiler/ir/memory_scopes.h"
#include "compiler/simt/emit.h"
#include "compiler/vulkan/lower/addresses.h"
#include "compiler/vulkan/lower/native.h"
#include "compiler/vulkan/lower/passes.h"

namespace weft::vulkan {

using namespace llvm;

namespace {

template <class Enumeration>
Value* enumerator(IRBuilderBase& builder, Enumeration value) {
  return builder.getInt32(static_cast<uint32_t>(value));
}

Value* read_builtin(IRBuilderBase& builder, spv::BuiltIn variable, unsigned dimension) {
  return Native{Native::Kind::builtin, static_cast<uint32_t>(variable), {builder.getInt32(dimension)}}.emit(
      builder, builder.getInt32Ty());
}

/// Gives a value the range that specialize_queries gave the query.
Value* with_range_of(const CallInst& query, Value* value) {
  if (const std::optional<ConstantRange> range = query.getRange(); range && isa<CallInst>(value))
    cast<CallInst>(value)->addRangeRetAttr(range->zextOrTrunc(32));
  return value;
}

/// Returns the query's answer in 32 bits, or null if it is not lowered here.
Value* emit_id(IRBuilderBase& builder, const CallInst& query, const Shader& shader, uint32_t sub_group_size) {
  const auto local_size = [&](unsigned dimension) {
    return Native{Native::Kind::specialization, local_size_id + dimension}.emit(builder,
                                                                                builder.getInt32Ty());
  };
  const auto position = [&] { return read_builtin(builder, spv::BuiltIn::LocalInvocationId, 0); };
  switch (const unsigned dimension = dimension_of(&query); primitive_of(&query)) {
    case Primitive::local_size:
      return shader.has_spare_invocations ? nullptr : with_range_of(query, local_size(dimension));
    case Primitive::local_id: {
      if (!shader.has_flat_groups)
        return with_range_of(query, read_builtin(builder, spv::BuiltIn::LocalInvocationId, dimension));
      Value* id = position();
      for (unsigned i = 0; i < dimension; ++i) id = builder.CreateUDiv(id, local_size(i));
      return builder.CreateURem(id, local_size(dimension));
    }
    case Primitive::group_id:
      return emit_group_id(builder, query, [&] {
        return with_range_of(query, read_builtin(builder, spv::BuiltIn::WorkgroupId, dimension));
      });
    case Primitive::lane: return builder.CreateAnd(position(), sub_group_size - 1);
    default: return nullptr;
  }
}

/// Programs often give a barrier only the local flag, and pass data through buffers all the same. That works
/// on Weft's other devices. It cannot matter unless the kernel both writes buffers and reads some that may
/// change.
bool reads_and_writes_buffers(Function& item) {
  bool reads = false;
  bool writes = false;
  for (Instruction& access : instructions(item)) {
    const Use* address = address_operand(access);
    if (!address || has_offsets(address->get()->getType()->getPointerAddressSpace())) continue;
    reads |= !isa<StoreInst>(access) && !access.hasMetadata(LLVMContext::MD_invariant_load);
    writes |= !isa<LoadInst>(access);
  }
  return reads && writes;
}

spv::MemorySemanticsMask local_semantics() {
  using enum spv::MemorySemanticsMask;
  return AcquireRelease | MakeAvailable | MakeVisible | WorkgroupMemory;
}

Value* emit_sub_group_fence(IRBuilderBase& builder) {
  return instruction(spv::Op::OpMemoryBarrier,
                     {enumerator(builder, spv::Scope::Subgroup), enumerator(builder, local_semantics())})
      .emit_ordered(builder, builder.getVoidTy());
}

Value* emit_barrier(IRBuilderBase& builder, const CallInst& barrier, spv::Scope scope, bool orders_buffers) {
  using enum spv::MemorySemanticsMask;
  const uint64_t flags = cast<ConstantInt>(barrier.getArgOperand(0))->getZExtValue();
  spv::MemorySemanticsMask semantics = local_semantics();
  if (orders_buffers || (flags & ~local_fence_flag) != 0) semantics = semantics | UniformMemory;
  if (flags == 0 && scope == spv::Scope::Subgroup) semantics = MaskNone;
  return instruction(spv::Op::OpControlBarrier,
                     {enumerator(builder, scope), enumerator(builder, scope), enumerator(builder, semantics)})
      .emit_ordered(builder, builder.getVoidTy());
}

/// Shuffles words, since other types need a further feature.
Value* emit_shuffle(IRBuilderBase& builder, Value* value, Value* lane) {
  Type* words = FixedVectorType::get(builder.getInt32Ty(), value->getType()->getIntegerBitWidth() / 32);
  Value* moved = emit_for_elements(builder, builder.CreateBitCast(value, words), [&](ArrayRef<Value*> word) {
    return instruction(spv::Op::OpGroupNonUniformShuffle,
                       {enumerator(builder, spv::Scope::Subgroup), word[0], lane})
        .emit_ordered(builder, builder.getInt32Ty());
  });
  return builder.CreateBitCast(moved, value->getType());
}

}  // namespace

void test_tags(Function& item) {
  for (const auto& [test, space] :
       {std::pair{Primitive::is_local, local_space}, {Primitive::is_private, private_space}}) {
    for (CallInst* call : calls_to(item, test)) {
      IRBuilder<> builder(call);
      replace(*call, emit_is_in(builder, call->getArgOperand(0), space));
    }
  }
}

bool observes_sub_groups(Function& item) {
  return any_of(instructions(item), [](Instruction& instruction) {
    const Primitive primitive = primitive_of(&instruction);
    return primitive == Primitive::lane || primitive >= Primitive::sub_group_barrier ||
           is_volatile_local_access(instruction);
  });
}

void dismiss_spare_invocations(Function& item) {
  IRBuilder<> builder(item.getContext());
  BasicBlock* work = open_gap_before(builder, split_off_allocas(item)->front());
  Value* is_needed = builder.getTrue();
  for (unsigned i = 0; i < 3; ++i) {
    Value* size = builder.CreateTrunc(emit_query(builder, Primitive::local_size, i), builder.getInt32Ty());
    is_needed = builder.CreateAnd(
        builder.CreateICmpULT(read_builtin(builder, spv::BuiltIn::LocalInvocationId, i), size), is_needed);
  }
  BasicBlock* spare = add_block(builder, "spare");
  builder.CreateCondBr(is_needed, work, spare);
  ReturnInst::Create(item.getContext(), spare);
}

void lower_id_queries(Function& item, const Shader& shader, uint32_t sub_group_size) {
  for (CallInst* call : find_all<CallInst>(item)) {
    IRBuilder<> builder(call);
    if (Value* id = emit_id(builder, *call, shader, sub_group_size))
      replace(*call, builder.CreateZExt(id, call->getType()));
  }
}

void lower_collectives(Function& item, const Traits& traits) {
  const uint32_t sub_group_size = traits.sub_group_size;
  const bool orders_buffers = reads_and_writes_buffers(item);
  for (StoreInst* store : find_all<StoreInst>(item)) {
    if (sub_group_size == 1 || !is_volatile_local_access(*store)) continue;
    for (Instruction* place : {static_cast<Instruction*>(store), store->getNextNode()}) {
      IRBuilder<> builder(place);
      emit_sub_group_fence(builder);
    }
  }
  for (CallInst* call : find_all<CallInst>(item)) {
    IRBuilder<> builder(call);
    switch (primitive_of(call)) {
      case Primitive::barrier:
        replace(*call, emit_barrier(builder, *call, spv::Scope::Workgroup, orders_buffers));
        break;
      case Primitive::sub_group_barrier:
        // Lavapipe's lanes are always in step, and it would stop the whole work-group at a sub-group's
        // barrier.
        replace(*call, traits.flattens_branches ? emit_sub_group_fence(builder)
                                                : emit_barrier(builder, *call, spv::Scope::Subgroup, false));
        break;
      case Primitive::ballot: {
        Value* words = instruction(spv::Op::OpGroupNonUniformBallot,
                                   {enumerator(builder, spv::Scope::Subgroup), call->getArgOperand(0)})
                           .emit_ordered(builder, FixedVectorType::get(builder.getInt32Ty(), 4));
        replace(*call, builder.CreateExtractElement(words, call->getArgOperand(1)));
        break;
      }
      case Primitive::shuffle_32:
      case Primitive::shuffle_64:
        replace(*call, emit_shuffle(builder, call->getArgOperand(0),
                                    builder.CreateAnd(call->getArgOperand(1), sub_group_size - 1)));
        break;
      default: break;
    }
  }
}

}  // namespace weft::vulkan

#include <llvm/ADT/TypeSwitch.h>

#include "compiler/ir/error.h"
#include "compiler/vulkan/emit/emitter.h"
#include "compiler/vulkan/lower/addresses.h"

namespace weft::vulkan {

using namespace llvm;

namespace {

const Value* address_of(const Instruction& access) {
  return isa<StoreInst>(access) ? address_written(access) : address_read(access);
}
unsigned space_of(const Instruction& access) {
  return address_of(access)->getType()->getPointerAddressSpace();
}
spv::Scope scope_of(const Instruction& access) {
  return space_of(access) == local_space ? spv::Scope::Workgroup : spv::Scope::Device;
}

spv::Op opcode_of(const AtomicRMWInst& update) {
  switch (update.getOperation()) {
    case AtomicRMWInst::Xchg: return spv::Op::OpAtomicExchange;
    case AtomicRMWInst::Add: return spv::Op::OpAtomicIAdd;
    case AtomicRMWInst::Sub: return spv::Op::OpAtomicISub;
    case AtomicRMWInst::And: return spv::Op::OpAtomicAnd;
    case AtomicRMWInst::Or: return spv::Op::OpAtomicOr;
    case AtomicRMWInst::Xor: return spv::Op::OpAtomicXor;
    case AtomicRMWInst::Max: return spv::Op::OpAtomicSMax;
    case AtomicRMWInst::Min: return spv::Op::OpAtomicSMin;
    case AtomicRMWInst::UMax: return spv::Op::OpAtomicUMax;
    case AtomicRMWInst::UMin: return spv::Op::OpAtomicUMin;
    case AtomicRMWInst::FAdd: return spv::Op::OpAtomicFAddEXT;
    default: throw InternalError("an atomic operation was left that SPIR-V lacks");
  }
}

}  // namespace

Id Emitter::stored_type(const Type* type, unsigned space) {
  const unsigned bits = type->getScalarSizeInBits();
  if (bits >= 32) return type_of(type);
  if (space == global_space)
    out_.require(bits == 8 ? spv::Capability::StorageBuffer8BitAccess
                           : spv::Capability::StorageBuffer16BitAccess);
  if (space == local_space) {
    out_.require(bits == 8 ? spv::Capability::WorkgroupMemoryExplicitLayout8BitAccessKHR
                           : spv::Capability::WorkgroupMemoryExplicitLayout16BitAccessKHR);
  }
  return integer_type(bits);
}

Id Emitter::add_global(spv::StorageClass storage, Id type) {
  const Id variable =
      out_.add_value(SpirvWriter::globals, Op::OpVariable, pointer_type(storage, type), {storage});
  globals_.push_back(variable);
  return variable;
}

Id Emitter::add_block_type(Id member) {
  const Id block = out_.add_value(SpirvWriter::globals, Op::OpTypeStruct, 0, {member});
  out_.decorate(block, spv::Decoration::Block);
  out_.add(SpirvWriter::decorations, Op::OpMemberDecorate, {block, 0, spv::Decoration::Offset, 0});
  return block;
}

Id Emitter::array_variable(uint32_t index) {
  Id& variable = arrays_[index];
  if (variable != 0) return variable;
  const Memory::Array& array = memory_.arrays[index];
  const Id element = stored_type(array.element, array.space);
  if (array.space == private_space) {
    const Id type = out_.unique(Op::OpTypeArray, 0, {element, word(array.count)});
    return variable =
               out_.add_value(SpirvWriter::variables, Op::OpVariable,
                              pointer_type(spv::StorageClass::Function, type), {spv::StorageClass::Function});
  }
  const uint64_t stride = array.element->getPrimitiveSizeInBits() / 8;
  const Id length =
      out_.unique(Op::OpSpecConstantOp, word_type(),
                  {Op::OpIMul, specialization(local_units_id), word(local_memory_unit / stride)});
  const Id type = out_.add_value(SpirvWriter::globals, Op::OpTypeArray, 0, {element, length});
  if (!traits_.explicit_layout) return variable = add_global(spv::StorageClass::Workgroup, type);
  out_.require(spv::Capability::WorkgroupMemoryExplicitLayoutKHR, "SPV_KHR_workgroup_memory_explicit_layout");
  out_.decorate(type, spv::Decoration::ArrayStride, {stride});
  variable = add_global(spv::StorageClass::Workgroup, add_block_type(type));
  if (count_if(memory_.arrays, [](const Memory::Array& one) { return one.space == local_space; }) > 1)
    out_.decorate(variable, spv::Decoration::Aliased);
  return variable;
}

Id Emitter::emit_pointer(const Instruction& access) {
  const Native place = Native::of(address_of(access)).value();
  const unsigned space = space_of(access);
  const Id pointee = stored_type(accessed_type(access), space);
  const Id operand = id_of(place.operands[0]);
  if (place.kind == Native::Kind::element) {
    Words chain{array_variable(place.number), operand};
    if (space == local_space && traits_.explicit_layout) chain.insert(chain.begin() + 1, word(0));
    return emit(
        Op::OpAccessChain,
        pointer_type(space == local_space ? spv::StorageClass::Workgroup : spv::StorageClass::Function,
                     pointee),
        chain);
  }
  const bool is_read_only = access.hasMetadata(LLVMContext::MD_invariant_load);
  Id& block = buffer_blocks_[{pointee, is_read_only}];
  if (block == 0) {
    block = add_block_type(pointee);
    for (const spv::Decoration promise : {spv::Decoration::NonWritable, spv::Decoration::Restrict})
      if (is_read_only) out_.add(SpirvWriter::decorations, Op::OpMemberDecorate, {block, 0, promise});
  }
  constexpr auto storage = spv::StorageClass::PhysicalStorageBuffer;
  const Id start = emit(Op::OpConvertUToPtr, pointer_type(storage, block), {operand});
  return emit(Op::OpAccessChain, pointer_type(storage, pointee), {start, word(0)});
}

Id Emitter::read_builtin(const Native& builtin) {
  const bool is_scalar = builtin.operands.empty();
  if (builtin.number == Word(spv::BuiltIn::SubgroupLocalInvocationId).value)
    out_.require(spv::Capability::GroupNonUniform);
  const Id type = is_scalar ? word_type() : out_.unique(Op::OpTypeVector, 0, {word_type(), 3});
  Id& variable = builtins_[builtin.number];
  if (variable == 0)
    out_.decorate(variable = add_global(spv::StorageClass::Input, type), spv::Decoration::BuiltIn,
                  {builtin.number});
  const Id value = emit(Op::OpLoad, type, {variable});
  return is_scalar ? value
                   : emit(Op::OpCompositeExtract, word_type(),
                          {value, cast<ConstantInt>(builtin.operands[0])->getZExtValue()});
}

Id Emitter::read_pushed_word(uint32_t index) {
  constexpr auto storage = spv::StorageClass::PushConstant;
  if (push_constants_ == 0) {
    const Id words = out_.add_value(SpirvWriter::globals, Op::OpTypeArray, 0,
                                    {word_type(), word(shader_.pushed_words.size())});
    out_.decorate(words, spv::Decoration::ArrayStride, {4});
    push_constants_ = add_global(storage, add_block_type(words));
  }
  return emit(
      Op::OpLoad, word_type(),
      {emit(Op::OpAccessChain, pointer_type(storage, word_type()), {push_constants_, word(0), word(index)})});
}

/// In Vulkan's memory model, barriers order only the accesses that are marked non-private. A volatile access
/// also bypasses the caches that other work-items do not share.
Words Emitter::access_operands(const Instruction& access) {
  using enum spv::MemoryAccessMask;
  const unsigned space = space_of(access);
  Words operands{access.isVolatile() ? Volatile : MaskNone};
  const auto add = [&](spv::MemoryAccessMask mask) { operands[0].value |= Word(mask).value; };
  if (space == private_space) return operands;
  if (space == global_space) {
    add(Aligned);
    operands.push_back(getLoadStoreAlignment(const_cast<Instruction*>(&access)).value());
  }
  if (access.isVolatile() || (synchronizes_ && !access.hasMetadata(LLVMContext::MD_invariant_load)))
    add(NonPrivatePointer);
  if (access.isVolatile()) {
    add(isa<LoadInst>(access) ? MakePointerVisible : MakePointerAvailable);
    operands.push_back(word(scope_of(access)));
  }
  return operands;
}

Id Emitter::emit_access(const Instruction& access) {
  if (access.isAtomic()) return emit_atomic(access);
  const Id stored = stored_type(accessed_type(access), space_of(access));
  const Id held = type_of(accessed_type(access));
  Words operands{emit_pointer(access)};
  if (isa<StoreInst>(access)) {
    const Id value = id_of(access.getOperand(0));
    operands.push_back(stored == held ? value : emit(Op::OpUConvert, stored, {value}));
  }
  operands.append(access_operands(access));
  if (isa<StoreInst>(access)) {
    out_.add(SpirvWriter::code, Op::OpStore, operands);
    return 0;
  }
  const Id value = emit(Op::OpLoad, stored, operands);
  return stored == held ? value : emit(Op::OpUConvert, held, {value});
}

/// The operation itself is relaxed, and fences give its order. Vulkan has no sequential consistency, so for
/// that it gets full fences on both sides.
Id Emitter::emit_atomic(const Instruction& access) {
  const AtomicOrdering order = order_of(access);
  const bool is_sequential = order == AtomicOrdering::SequentiallyConsistent;
  const Id type = type_of(accessed_type(access));
  if (type == integer_type(64)) out_.require(spv::Capability::Int64Atomics);
  if (isReleaseOrStronger(order))
    emit_fence(scope_of(access), is_sequential ? order : AtomicOrdering::Release);

  // Without this, a driver may merge the loads of a loop that waits.
  const Id relaxed = word(spv::MemorySemanticsMask::Volatile);
  Words operands{emit_pointer(access), word(scope_of(access)), relaxed};
  Id result = 0;
  if (isa<LoadInst>(access)) {
    result = emit(Op::OpAtomicLoad, type, operands);
  } else if (isa<StoreInst>(access)) {
    operands.push_back(id_of(access.getOperand(0)));
    out_.add(SpirvWriter::code, Op::OpAtomicStore, operands);
  } else if (const auto* swap = dyn_cast<AtomicCmpXchgInst>(&access)) {
    operands.append({relaxed, id_of(swap->getNewValOperand()), id_of(swap->getCompareOperand())});
    result = emit(Op::OpAtomicCompareExchange, type, operands);
  } else {
    const Op opcode = opcode_of(cast<AtomicRMWInst>(access));
    if (opcode == Op::OpAtomicFAddEXT)
      out_.require(spv::Capability::AtomicFloat32AddEXT, "SPV_EXT_shader_atomic_float_add");
    operands.back() = word(0);
    operands.push_back(id_of(access.getOperand(1)));
    result = emit(opcode, type, operands);
  }
  if (isAcquireOrStronger(order))
    emit_fence(scope_of(access), is_sequential ? order : AtomicOrdering::Acquire);
  return result;
}

void Emitter::emit_fence(spv::Scope scope, AtomicOrdering order) {
  using enum spv::MemorySemanticsMask;
  const spv::MemorySemanticsMask ordering = order == AtomicOrdering::Acquire ? Acquire | MakeVisible
                                            : order == AtomicOrdering::Release
                                                ? Release | MakeAvailable
                                                : AcquireRelease | MakeAvailable | MakeVisible;
  out_.add(SpirvWriter::code, Op::OpMemoryBarrier,
           {word(scope), word(ordering | UniformMemory | WorkgroupMemory)});
}

AtomicOrdering order_of(const Instruction& access) {
  if (const auto* swap = dyn_cast<AtomicCmpXchgInst>(&access)) return swap->getMergedOrdering();
  return TypeSwitch<const Instruction*, AtomicOrdering>(&access)
      .Case<LoadInst, StoreInst, AtomicRMWInst, FenceInst>([](const auto* one) { return one->getOrdering(); })
      .Default([](const Instruction*) { return AtomicOrdering::NotAtomic; });
}

}  // namespace weft::vulkan

// Atomics, fences and barriers.
#include "compiler/frontend/spirv/reader.h"
#include "compiler/ir/memory_scopes.h"

namespace weft::spirv {
namespace {

using llvm::AtomicOrdering;
using llvm::AtomicRMWInst;
using llvm::Value;
using Semantics = spv::MemorySemanticsMask;

constexpr std::pair<Op, AtomicRMWInst::BinOp> updates[] = {
    {Op::OpAtomicExchange, AtomicRMWInst::Xchg},  {Op::OpAtomicIAdd, AtomicRMWInst::Add},
    {Op::OpAtomicISub, AtomicRMWInst::Sub},       {Op::OpAtomicIIncrement, AtomicRMWInst::Add},
    {Op::OpAtomicIDecrement, AtomicRMWInst::Sub}, {Op::OpAtomicSMin, AtomicRMWInst::Min},
    {Op::OpAtomicUMin, AtomicRMWInst::UMin},      {Op::OpAtomicSMax, AtomicRMWInst::Max},
    {Op::OpAtomicUMax, AtomicRMWInst::UMax},      {Op::OpAtomicAnd, AtomicRMWInst::And},
    {Op::OpAtomicOr, AtomicRMWInst::Or},          {Op::OpAtomicXor, AtomicRMWInst::Xor},
};

constexpr std::pair<Op, const char*> float_updates[] = {{Op::OpAtomicFAddEXT, "atomic_fetch_add_explicit"},
                                                        {Op::OpAtomicFMinEXT, "atomic_fetch_min_explicit"},
                                                        {Op::OpAtomicFMaxEXT, "atomic_fetch_max_explicit"}};

/// Semantics that are not constant count as the strongest.
bool asks_for(Reader& reader, Id semantics, Semantics bit) {
  const auto* known = llvm::dyn_cast<llvm::ConstantInt>(reader.value(semantics));
  return known == nullptr || (known->getZExtValue() & static_cast<uint32_t>(bit)) != 0;
}

AtomicOrdering order_of(Reader& reader, Id semantics) {
  if (asks_for(reader, semantics, Semantics::SequentiallyConsistent))
    return AtomicOrdering::SequentiallyConsistent;
  if (asks_for(reader, semantics, Semantics::AcquireRelease)) return AtomicOrdering::AcquireRelease;
  if (asks_for(reader, semantics, Semantics::Acquire)) return AtomicOrdering::Acquire;
  return asks_for(reader, semantics, Semantics::Release) ? AtomicOrdering::Release
                                                         : AtomicOrdering::Monotonic;
}

/// A scope that is not constant counts as the widest.
MemoryScope scope_of(Reader& reader, Id scope) {
  const auto* known = llvm::dyn_cast<llvm::ConstantInt>(reader.value(scope));
  switch (known != nullptr ? static_cast<spv::Scope>(known->getZExtValue()) : spv::Scope::CrossDevice) {
    case spv::Scope::Invocation: return MemoryScope::work_item;
    case spv::Scope::Subgroup: return MemoryScope::sub_group;
    case spv::Scope::Workgroup: return MemoryScope::work_group;
    case spv::Scope::Device: return MemoryScope::device;
    default: return MemoryScope::all_devices;
  }
}

/// Every atomic instruction has its scope as its second operand.
llvm::SyncScope::ID sync_scope_of(Reader& reader, const Statement& atomic) {
  return sync_scope(reader.module.getContext(), scope_of(reader, atomic[1]));
}

// The next three functions return the constants that OpenCL C's built-ins take.
Value* memory_order(Reader& reader, Id semantics) {
  return reader.builder.getInt32(static_cast<uint32_t>(llvm::toCABI(order_of(reader, semantics))));
}

Value* fence_flags(Reader& reader, Id semantics) {
  return reader.builder.getInt32(
      (asks_for(reader, semantics, Semantics::WorkgroupMemory) ? local_fence_flag : 0) |
      (asks_for(reader, semantics, Semantics::CrossWorkgroupMemory) ? global_fence_flag : 0) |
      (asks_for(reader, semantics, Semantics::ImageMemory) ? image_fence_flag : 0));
}

Value* memory_scope(Reader& reader, Id scope) {
  return reader.builder.getInt32(static_cast<uint32_t>(scope_of(reader, scope)));
}

/// Returns the integer type in which a float is accessed atomically.
llvm::Type* bits_type(Reader& reader, llvm::Type* type) {
  return reader.builder.getIntNTy(type->getScalarSizeInBits());
}

Value* update(Reader& reader, const Statement& statement, AtomicRMWInst::BinOp operation) {
  auto& builder = reader.builder;
  const bool is_flag = statement.opcode == Op::OpAtomicFlagTestAndSet;
  llvm::Type* type = reader.target_of(statement[0]);
  Value* operand = statement.size() > 3 ? reader.value(statement[3]) : llvm::ConstantInt::get(type, 1);
  Value* seen = builder.CreateAtomicRMW(operation, reader.value(statement[0]),
                                        builder.CreateBitCast(operand, bits_type(reader, type)), {},
                                        order_of(reader, statement[2]), sync_scope_of(reader, statement));
  return is_flag ? builder.CreateIsNotNull(seen) : builder.CreateBitCast(seen, type);
}

Value* atomic_load(Reader& reader, const Statement& statement) {
  llvm::Type* type = reader.type(statement.type);
  llvm::LoadInst* made = reader.builder.CreateLoad(bits_type(reader, type), reader.value(statement[0]));
  made->setAtomic(llvm::AtomicCmpXchgInst::getStrongestFailureOrdering(order_of(reader, statement[2])),
                  sync_scope_of(reader, statement));
  return reader.builder.CreateBitCast(made, type);
}

Value* atomic_store(Reader& reader, const Statement& statement) {
  Value* value =
      statement.opcode == Op::OpAtomicFlagClear ? reader.builder.getInt32(0) : reader.value(statement[3]);
  llvm::StoreInst* made = reader.builder.CreateStore(
      reader.builder.CreateBitCast(value, bits_type(reader, value->getType())), reader.value(statement[0]));
  const AtomicOrdering order = order_of(reader, statement[2]);
  const bool is_for_stores = order != AtomicOrdering::Acquire && order != AtomicOrdering::AcquireRelease;
  made->setAtomic(is_for_stores ? order : AtomicOrdering::Release, sync_scope_of(reader, statement));
  return made;
}

Value* compare_exchange(Reader& reader, const Statement& statement) {
  Value* outcome = reader.builder.CreateAtomicCmpXchg(
      reader.value(statement[0]), reader.value(statement[5]), reader.value(statement[4]), {},
      order_of(reader, statement[2]),
      llvm::AtomicCmpXchgInst::getStrongestFailureOrdering(order_of(reader, statement[3])),
      sync_scope_of(reader, statement));
  return reader.builder.CreateExtractValue(outcome, 0);
}

Value* control_barrier(Reader& reader, const Statement& statement) {
  const bool is_sub_group = names_sub_group(reader, statement[0]);
  Operands operands{fence_flags(reader, statement[2])};
  // The scope operand is omitted if it equals the built-in's default.
  if (scope_of(reader, statement[1]) != (is_sub_group ? MemoryScope::sub_group : MemoryScope::work_group))
    operands.push_back(memory_scope(reader, statement[1]));
  return reader.call_builtin(is_sub_group ? "sub_group_barrier" : "work_group_barrier",
                             reader.builder.getVoidTy(), operands);
}

}  // namespace

void add_atomic_rules(Rules& rules) {
  for (const auto& [opcode, operation] : updates)
    rules[opcode] = [operation = operation](Reader& r, const Statement& s) {
      return update(r, s, operation);
    };
  for (const auto& [opcode, name] : float_updates) {
    rules[opcode] = [name = name](Reader& r, const Statement& s) {
      llvm::Type* type = r.type(s.type);
      return r.call_builtin(
          name, type, {{r.value(s[0]), type}, r.value(s[3]), memory_order(r, s[2]), memory_scope(r, s[1])});
    };
  }
  rules[Op::OpAtomicFlagTestAndSet] = [](Reader& r, const Statement& s) {
    return update(r, s, AtomicRMWInst::Xchg);
  };
  rules[Op::OpAtomicLoad] = atomic_load;
  rules[Op::OpAtomicStore] = rules[Op::OpAtomicFlagClear] = atomic_store;
  rules[Op::OpAtomicCompareExchange] = rules[Op::OpAtomicCompareExchangeWeak] = compare_exchange;
  rules[Op::OpControlBarrier] = control_barrier;
  rules[Op::OpMemoryBarrier] = [](Reader& r, const Statement& s) {
    return r.call_builtin("atomic_work_item_fence", r.builder.getVoidTy(),
                          {fence_flags(r, s[1]), memory_order(r, s[1]), memory_scope(r, s[0])});
  };
}

}  // namespace weft::spirv

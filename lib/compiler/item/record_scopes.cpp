#include "compiler/ir/editing.h"
#include "compiler/ir/memory_scopes.h"
#include "compiler/ir/primitives.h"
#include "compiler/item/passes.h"

namespace weft {

using namespace llvm;

namespace {

// kernel/include/primitives.h declares these.
constexpr StringLiteral fence_function = "__weft_fence";
constexpr StringLiteral in_scope_prefix = "__weft_in_scope_";

/// Returns the value if it is a constant up to `last`, and otherwise `fallback`.
uint32_t constant_or(const Value* value, uint32_t last, uint32_t fallback) {
  const auto* known = dyn_cast<ConstantInt>(value);
  return known && known->getZExtValue() <= last ? known->getZExtValue() : fallback;
}

uint32_t flags_in(const Value* value) { return constant_or(value, all_fence_flags, all_fence_flags); }

MemoryScope scope_in(const Value* value) {
  return static_cast<MemoryScope>(constant_or(value, static_cast<uint32_t>(MemoryScope::sub_group),
                                              static_cast<uint32_t>(MemoryScope::all_devices)));
}

/// OpenCL C numbers its memory orders as C does.
AtomicOrdering order_in(const Value* value) {
  using enum AtomicOrdering;
  constexpr std::array orders{Monotonic, Acquire, Acquire, Release, AcquireRelease, SequentiallyConsistent};
  return orders[constant_or(value, orders.size() - 1, orders.size() - 1)];
}

void make_operands_constant(CallInst& barrier) {
  IRBuilder<> builder(&barrier);
  barrier.setArgOperand(0, builder.getInt32(flags_in(barrier.getArgOperand(0))));
  barrier.setArgOperand(1, builder.getInt32(static_cast<uint32_t>(scope_in(barrier.getArgOperand(1)))));
}

void replace_with_fence(CallInst& call) {
  IRBuilder<> builder(&call);
  if (const AtomicOrdering order = order_in(call.getArgOperand(1)); order != AtomicOrdering::Monotonic) {
    Metadata* flags = ConstantAsMetadata::get(builder.getInt32(flags_in(call.getArgOperand(0))));
    builder.CreateFence(order, sync_scope(call.getContext(), scope_in(call.getArgOperand(2))))
        ->setMetadata(fence_flags_metadata, MDNode::get(call.getContext(), flags));
  }
  call.eraseFromParent();
}

void move_scope_to_atomics(CallInst& pointer) {
  const SyncScope::ID scope = sync_scope(pointer.getContext(), scope_in(pointer.getArgOperand(1)));
  for (User* user : pointer.users())
    if (auto* access = cast<Instruction>(user); access->isAtomic()) set_sync_scope(*access, scope);
  replace(pointer, pointer.getArgOperand(0));
}

}  // namespace

void record_scopes(Function& item) {
  for (CallInst* call : find_all<CallInst>(item)) {
    const StringRef name = call->getCalledOperand()->getName();
    if (is_contained({Primitive::barrier, Primitive::sub_group_barrier}, primitive_of(call)))
      make_operands_constant(*call);
    else if (name == fence_function)
      replace_with_fence(*call);
    else if (name.starts_with(in_scope_prefix))
      move_scope_to_atomics(*call);
  }
}

}  // namespace weft

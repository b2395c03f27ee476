#include "compiler/checks/check_barriers.h"

#include "abi/check_record.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/memory_scopes.h"
#include "compiler/ir/primitives.h"

namespace weft {
using namespace llvm;

CheckSite synchronization_site(CheckAction action, uint64_t flags) {
  return {.action = action,
          .orders_local = (flags & local_fence_flag) != 0,
          .orders_global = (flags & ~local_fence_flag) != 0};
}

void check_barriers(Function& item, Hook& hook) {
  const SmallVector<CallInst*> barriers = calls_to(item, Primitive::barrier);
  if (barriers.empty()) return;

  IRBuilder<> builder(&*split_off_allocas(item)->begin());
  const auto emit_barrier = [&] {
    emit_call(builder, Primitive::barrier,
              {builder.getInt32(local_fence_flag),
               builder.getInt32(static_cast<uint32_t>(MemoryScope::work_group))});
  };
  IntegerType* sum_type = builder.getIntNTy(8 * barrier_counter_bytes);
  Value* group_size = ConstantInt::get(size_type(builder), 1);
  for (unsigned d = 0; d < 3; ++d)
    group_size = builder.CreateMul(group_size, emit_query(builder, Primitive::local_size, d));
  group_size = builder.CreateTrunc(group_size, sum_type);
  Value* offset = builder.CreateSub(emit_query(builder, Primitive::local_bytes),
                                    ConstantInt::get(size_type(builder), barrier_counter_bytes));
  Value* group_sum = builder.CreatePtrAdd(emit_query(builder, Primitive::local_memory), offset);
  AllocaInst* own_sum = allocate(item, sum_type, "barrier_sum");
  for (Value* sum : std::array<Value*, 2>{group_sum, own_sum})
    builder.CreateStore(ConstantInt::get(sum_type, 0), sum);
  emit_barrier();

  for (const auto& [index, barrier] : enumerate(barriers)) {
    builder.SetInsertPoint(barrier);
    Value* number = ConstantInt::get(sum_type, index + 1);
    builder.CreateAtomicRMW(AtomicRMWInst::Add, group_sum, number, {}, AtomicOrdering::Monotonic);
    Value* own = builder.CreateAdd(builder.CreateLoad(sum_type, own_sum), number);
    builder.CreateStore(own, own_sum);
    emit_barrier();
    Value* differs =
        builder.CreateICmpNE(builder.CreateLoad(sum_type, group_sum), builder.CreateMul(own, group_size));
    hook.stop_if(differs, *barrier, {CheckAction::divergent_barrier});
    builder.SetInsertPoint(barrier);
    hook.call(builder, synchronization_site(CheckAction::barrier,
                                            cast<ConstantInt>(barrier->getArgOperand(0))->getZExtValue()));
  }
}

}  // namespace weft

#include "compiler/ir/editing.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

#include "compiler/ir/optimizer.h"

namespace weft {

using namespace llvm;

const Value* address_read(const Instruction& access) {
  if (const auto* copy = dyn_cast<MemTransferInst>(&access)) return copy->getRawSource();
  return isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(access) ? access.getOperand(0) : nullptr;
}

const Value* address_written(const Instruction& access) {
  if (const auto* store = dyn_cast<StoreInst>(&access)) return store->getPointerOperand();
  return isa<MemIntrinsic, AtomicRMWInst, AtomicCmpXchgInst>(access) ? access.getOperand(0) : nullptr;
}

Use* address_operand(Instruction& access) {
  if (isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(access)) return &access.getOperandUse(0);
  return isa<StoreInst>(access) ? &access.getOperandUse(1) : nullptr;
}

SmallVector<CallBase*, 8> inline_call(CallBase& call) {
  const StringRef name = call.getCalledFunction()->getName();
  InlineFunctionInfo inlined;
  if (const InlineResult result = InlineFunction(call, inlined); !result.isSuccess())
    throw InternalError("cannot inline " + name.str() + ": " + result.getFailureReason());
  return inlined.InlinedCallSites;
}

BasicBlock* open_gap_before(IRBuilderBase& builder, Instruction& place, const Twine& name) {
  BasicBlock* before = place.getParent();
  BasicBlock* after = before->splitBasicBlock(&place, name);
  before->getTerminator()->eraseFromParent();
  builder.SetInsertPoint(before);
  return after;
}

namespace {

/// Aligning a vector to more than a cache line gains nothing.
constexpr Align largest_useful_alignment = Align::Constant<64>();

AllocaInst* add_alloca(Function& function, Type* type, Align alignment, const Twine& name) {
  return new AllocaInst(type, 0, nullptr, alignment, name, function.getEntryBlock().begin());
}

}  // namespace

void keep_only(Function& root) {
  SmallPtrSet<const Value*, 32> reached;
  SmallVector<const User*> unvisited;
  const auto reach = [&](const Value* value) {
    if (isa_and_nonnull<Constant>(value) && !isa<ConstantData>(value) && reached.insert(value).second)
      unvisited.push_back(cast<Constant>(value));
  };
  reach(&root);
  while (!unvisited.empty()) {
    const User* user = unvisited.pop_back_val();
    for_each(user->operand_values(), reach);
    if (const auto* function = dyn_cast<Function>(user))
      for (const Instruction& instruction : instructions(function))
        for_each(instruction.operand_values(), reach);
  }

  SmallVector<GlobalValue*> unreached;
  for (GlobalValue& global : root.getParent()->global_values()) {
    if (auto* object = dyn_cast<GlobalObject>(&global)) object->setComdat(nullptr);
    if (!reached.contains(&global))
      unreached.push_back(&global);
    else if (&global != &root && !global.isDeclaration())
      global.setLinkage(GlobalValue::InternalLinkage);
  }
  for (GlobalValue* global : unreached) {
    global->replaceAllUsesWith(PoisonValue::get(global->getType()));
    global->eraseFromParent();
  }
}

BasicBlock* split_off_allocas(Function& function) {
  BasicBlock& entry = function.getEntryBlock();
  BasicBlock* body = entry.splitBasicBlock(entry.begin(), "body");
  for (AllocaInst* variable : find_all<AllocaInst>(function))
    variable->moveBefore(entry, entry.getTerminator()->getIterator());
  return body;
}

AllocaInst* allocate_bytes(Function& function, uint64_t bytes, Align alignment, const Twine& name) {
  return add_alloca(function, ArrayType::get(Type::getInt8Ty(function.getContext()), bytes), alignment, name);
}

AllocaInst* allocate(Function& function, Type* type, const Twine& name) {
  const Align preferred = function.getDataLayout().getPrefTypeAlign(type);
  return add_alloca(function, type, std::min(preferred, largest_useful_alignment), name);
}

void promote(Function& function, ArrayRef<AllocaInst*> variables) {
  if (!has_many_loops(function)) {
    DominatorTree dominators(function);
    return PromoteMemToReg(variables, dominators);
  }
  // PromoteMemToReg visits every block that an alloca's stores dominate. SSAUpdater visits only those where
  // it is live.
  for (AllocaInst* variable : variables) {
    SmallVector<Instruction*> accesses;
    for (User* access : variable->users()) accesses.push_back(cast<Instruction>(access));
    SSAUpdater updater;
    if (!accesses.empty()) LoadAndStorePromoter(accesses, updater, variable->getName()).run(accesses);
    variable->eraseFromParent();
  }
}

void restore_dominance(Function& function) {
  const DominatorTree dominators(function);
  SmallVector<AllocaInst*> variables;
  for (Instruction* value : find_all<Instruction>(function)) {
    if (any_of(value->uses(), [&](const Use& use) { return !dominators.dominates(value, use); }))
      variables.push_back(DemoteRegToStack(*value));
  }
  promote(function, variables);
}

void emit_counted_loop(IRBuilderBase& builder, Value* count, const Twine& name,
                       function_ref<void(Value*)> body) {
  Constant* zero = ConstantInt::get(count->getType(), 0);
  Constant* one = ConstantInt::get(count->getType(), 1);
  if (count == one) return body(zero);

  BasicBlock* before = builder.GetInsertBlock();
  BasicBlock* header = add_block(builder, name);
  builder.CreateBr(header);
  builder.SetInsertPoint(header);
  PHINode* index = builder.CreatePHI(count->getType(), 2, name + ".index");
  index->addIncoming(zero, before);
  body(index);
  Value* next = builder.CreateAdd(index, one, "", true, true);
  index->addIncoming(next, builder.GetInsertBlock());
  BasicBlock* after = add_block(builder, name + ".end");
  builder.CreateCondBr(builder.CreateICmpULT(next, count), header, after);
  builder.SetInsertPoint(after);
}

BasicBlock* add_block(IRBuilderBase& builder, const Twine& name) {
  return BasicBlock::Create(builder.getContext(), name, builder.GetInsertBlock()->getParent());
}

}  // namespace weft

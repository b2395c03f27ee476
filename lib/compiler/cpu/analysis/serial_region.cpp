#include "compiler/cpu/analysis/serial_region.h"

#include <llvm/Transforms/Utils/CodeExtractor.h>

#include "compiler/ir/editing.h"
#include "compiler/ir/primitives.h"

namespace weft {

using namespace llvm;

namespace {

constexpr StringLiteral serial_attribute = "weft-serial";

/// Leaves the region's queries outside, where widening gives them a value for each lane.
void hoist_queries(ArrayRef<BasicBlock*> blocks) {
  BasicBlock& entry = blocks.front()->getParent()->getEntryBlock();
  for (BasicBlock* block : blocks)
    for (Instruction& query : make_early_inc_range(*block))
      if (is_query(primitive_of(&query))) query.moveBefore(entry, entry.getTerminator()->getIterator());
}

/// CodeExtractor returns values through allocas, which would need a copy for each lane. This wraps the call
/// in a function that has those allocas itself, and returns all the values as a struct.
CallInst* return_outputs_by_value(CallInst& call, unsigned output_count) {
  Function& extracted = *call.getCalledFunction();
  const SmallVector<Value*> arguments(call.args());
  const ArrayRef<Value*> inputs = ArrayRef(arguments).drop_back(output_count);
  const ArrayRef<Value*> outputs = ArrayRef(arguments).take_back(output_count);
  const bool chooses_exit = !call.getType()->isVoidTy();
  SmallVector<Type*> results;
  for (Value* output : outputs) results.push_back(cast<AllocaInst>(output)->getAllocatedType());
  if (chooses_exit) results.push_back(call.getType());
  if (results.empty()) return &call;

  auto* type = StructType::get(call.getContext(), results);
  Function* wrapper = Function::Create(
      FunctionType::get(type, extracted.getFunctionType()->params().drop_back(output_count), false),
      GlobalValue::InternalLinkage, extracted.getName(), call.getModule());
  IRBuilder<> builder(BasicBlock::Create(call.getContext(), "entry", wrapper));
  SmallVector<Value*> passed(make_pointer_range(wrapper->args()));
  for (unsigned i = 0; i < output_count; ++i) passed.push_back(builder.CreateAlloca(results[i]));
  CallInst* inner = builder.CreateCall(&extracted, passed);
  Value* all = PoisonValue::get(type);
  for (unsigned i = 0; i < results.size(); ++i)
    all = builder.CreateInsertValue(
        all,
        i < output_count ? static_cast<Value*>(builder.CreateLoad(results[i], passed[inputs.size() + i]))
                         : inner,
        i);
  builder.CreateRet(all);
  inline_call(*inner);
  promote(*wrapper, find_all<AllocaInst>(*wrapper));

  builder.SetInsertPoint(&call);
  CallInst* outer = builder.CreateCall(wrapper, inputs);
  if (chooses_exit) call.replaceAllUsesWith(builder.CreateExtractValue(outer, output_count));
  call.eraseFromParent();
  for (auto [index, output] : enumerate(outputs)) {
    for (User* user : make_early_inc_range(output->users())) {
      auto* access = cast<Instruction>(user);  // A load, or a lifetime marker.
      if (isa<LoadInst>(access))
        access->replaceAllUsesWith(IRBuilder<>(access).CreateExtractValue(outer, index));
      access->eraseFromParent();
    }
    cast<AllocaInst>(output)->eraseFromParent();
  }
  extracted.eraseFromParent();
  return outer;
}

}  // namespace

CallInst* make_serial_region(ArrayRef<BasicBlock*> blocks) {
  Function& item = *blocks.front()->getParent();
  hoist_queries(blocks);
  const size_t allocas = find_all<AllocaInst>(item).size();
  Function* extracted = CodeExtractor(blocks).extractCodeRegion(CodeExtractorAnalysisCache(item));
  if (!extracted) return nullptr;
  // Each output has got an alloca, which is one of the call's last arguments.
  CallInst* call = return_outputs_by_value(*cast<CallInst>(extracted->user_back()),
                                           find_all<AllocaInst>(item).size() - allocas);
  call->getCalledFunction()->addFnAttr(serial_attribute);
  return call;
}

void inline_serial_regions(Function& gang) {
  for (CallInst* call : find_all<CallInst>(gang)) {
    const Function* region = defined_callee(*call);
    if (region && region->hasFnAttribute(serial_attribute)) inline_call(*call);
  }
}

}  // namespace weft

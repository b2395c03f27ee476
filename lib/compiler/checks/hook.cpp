#include "compiler/checks/hook.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>

#include "abi/check_record.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/primitives.h"

namespace weft {
using namespace llvm;
namespace {

constexpr unsigned hook_operands = 4;

/// Defines a function that calls the CheckHook, since later passes expect no indirect call in a kernel.
Function* define_trampoline(Module& module) {
  IRBuilder<> builder(module.getContext());
  SmallVector<Type*> parameters{builder.getPtrTy(global_space)};
  parameters.append(1 + hook_operands, builder.getInt64Ty());
  auto* type = FunctionType::get(builder.getInt64Ty(), parameters, false);
  Function* function = Function::Create(type, GlobalValue::InternalLinkage, "weft.check", module);
  function->addFnAttr(Attribute::NoInline);
  function->setDoesNotThrow();
  function->setWillReturn();
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "entry", function));
  Value* hook = read_field(builder, function->getArg(0), offsetof(CheckRecord, hook));
  CallInst* call = builder.CreateCall(type, builder.CreateIntToPtr(hook, builder.getPtrTy()),
                                      SmallVector<Value*>(make_pointer_range(function->args())));
  call->setTailCall();
  builder.CreateRet(call);
  return function;
}

Value* emit_linear_local_id(IRBuilderBase& builder) {
  Value* id = emit_query(builder, Primitive::local_id, 2);
  for (const unsigned d : {1, 0}) {
    Value* rows = builder.CreateMul(id, emit_query(builder, Primitive::local_size, d));
    id = builder.CreateAdd(rows, emit_query(builder, Primitive::local_id, d));
  }
  return as_operand(builder, id);
}

}  // namespace

Value* as_operand(IRBuilderBase& builder, Value* value) {
  return value->getType()->isPointerTy() ? builder.CreatePtrToInt(value, builder.getInt64Ty())
                                         : builder.CreateZExt(value, builder.getInt64Ty());
}

Value* read_field(IRBuilderBase& builder, Value* record, size_t offset) {
  if (!record->getType()->isPointerTy())
    record = builder.CreateIntToPtr(record, builder.getPtrTy(global_space));
  LoadInst* field = builder.CreateAlignedLoad(
      builder.getInt64Ty(), builder.CreateConstGEP1_64(builder.getInt8Ty(), record, offset), Align(4));
  mark(*field, "invariant.load");
  return field;
}

Hook::Hook(IRBuilderBase& prologue, std::vector<CheckSite>& sites)
    : sites_(sites),
      function_(define_trampoline(*prologue.GetInsertBlock()->getModule())),
      local_id_(emit_linear_local_id(prologue)),
      exit_(BasicBlock::Create(prologue.getContext(), "stopped", prologue.GetInsertBlock()->getParent())) {
  ReturnInst::Create(prologue.getContext(), exit_);
}

Value* Hook::call(IRBuilderBase& builder, CheckSite site, ArrayRef<Value*> operands) {
  if (const DILocation* line = builder.getCurrentDebugLocation()) {
    site.file = line->getFilename();
    site.line = line->getLine();
  }
  if (site.action == CheckAction::copy && !numbers_.contains(site))
    sites_.push_back({.file = site.file, .line = site.line, .reads = true});
  const auto [known, is_new] = numbers_.emplace(site, sites_.size());
  if (is_new) sites_.push_back(std::move(site));

  SmallVector<Value*> arguments{emit_query(builder, Primitive::check_record)};
  arguments.push_back(builder.CreateOr(local_id_, known->second << 32));
  for (Value* operand : operands) arguments.push_back(as_operand(builder, operand));
  arguments.resize(function_->arg_size(), builder.getInt64(0));
  return builder.CreateCall(function_, arguments);
}

void Hook::report_if(Value* condition, Instruction& place, const CheckSite& site, ArrayRef<Value*> operands) {
  call_if(condition, place, site, operands, /*stops=*/false);
}

void Hook::stop_if(Value* condition, Instruction& place, const CheckSite& site, ArrayRef<Value*> operands) {
  call_if(condition, place, site, operands, /*stops=*/true);
}

void Hook::call_if(Value* condition, Instruction& place, const CheckSite& site, ArrayRef<Value*> operands,
                   bool stops) {
  IRBuilder<> builder(&place);
  if (condition == builder.getFalse()) return;
  BasicBlock* after = open_gap_before(builder, place, "checked");
  BasicBlock* fault = add_block(builder, "fault");
  builder.CreateCondBr(condition, fault, after, MDBuilder(place.getContext()).createUnlikelyBranchWeights());
  builder.SetInsertPoint(fault);
  builder.SetCurrentDebugLocation(place.getDebugLoc());
  call(builder, site, operands);
  builder.CreateBr(stops ? exit_ : after);
}

}  // namespace weft

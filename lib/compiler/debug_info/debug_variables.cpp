#include "compiler/debug_info/debug_variables.h"

#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>

#include "compiler/ir/address_spaces.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/primitives.h"

namespace weft {
using namespace llvm;
namespace {

/// A call `__weft_variable(address, index)` records a variable's address. It also keeps the variable from
/// being optimised away.
constexpr StringLiteral variable_marker = "__weft_variable";

SmallVector<CallInst*> variable_markers(Function& function) {
  SmallVector<CallInst*> calls = find_all<CallInst>(function);
  erase_if(calls, [](const CallInst* call) {
    return !call->getCalledOperand()->getName().starts_with(variable_marker);
  });
  return calls;
}

size_t index_in(const CallInst& marker) { return cast<ConstantInt>(marker.getArgOperand(1))->getZExtValue(); }

void describe_as_artificial(Function& item) {
  DICompileUnit* unit = *item.getParent()->debug_compile_units_begin();
  DIBuilder builder(*item.getParent(), /*AllowUnresolved=*/false, unit);
  DISubprogram* description =
      builder.createFunction(unit->getFile(), item.getName(), item.getName(), unit->getFile(), 0,
                             builder.createSubroutineType(builder.getOrCreateTypeArray({})), 0,
                             DINode::FlagArtificial, DISubprogram::SPFlagDefinition);
  builder.finalizeSubprogram(description);
  item.setSubprogram(description);
  for (Instruction& instruction : instructions(item))
    instruction.setDebugLoc(DILocation::get(item.getContext(), 0, 0, description));
}

}  // namespace

void DebugVariables::add_marker(Value& address, Variable variable, Instruction& before) {
  IRBuilder<> builder(&before);
  builder.SetCurrentDebugLocation(variable.place);
  const FunctionCallee marker = before.getModule()->getOrInsertFunction(
      (variable_marker + Twine(address.getType()->getPointerAddressSpace())).str(), builder.getVoidTy(),
      address.getType(), builder.getInt32Ty());
  builder.CreateCall(marker, {&address, builder.getInt32(variables_.size())});
  variables_.push_back(variable);
}

/// Describes `local` variables as function variables. Clang describes them as static, but each work-group has
/// its own.
void DebugVariables::pin_local_variables(Module& module) {
  LLVMContext& context = module.getContext();
  SmallVector<Metadata*> constants;
  for (GlobalVariable& variable : module.globals()) {
    SmallVector<DIGlobalVariableExpression*, 1> descriptions;
    variable.getDebugInfo(descriptions);
    variable.eraseMetadata(LLVMContext::MD_dbg);
    if (descriptions.empty()) continue;
    DIGlobalVariable* source = descriptions.front()->getVariable();
    if (variable.getAddressSpace() != local_space) {
      // Clang's expression names an address space, which a CPU's debugger cannot follow.
      auto* plain = DIGlobalVariableExpression::get(context, source, DIExpression::get(context, {}));
      variable.addDebugInfo(plain);
      constants.push_back(plain);
      continue;
    }
    for (Function& function : module) {
      DISubprogram* scope = function.getSubprogram();
      if (!scope || scope != source->getScope()) continue;
      auto* local =
          DILocalVariable::get(context, scope, source->getName(), source->getFile(), source->getLine(),
                               source->getType(), 0, DINode::FlagZero, 0, nullptr);
      add_marker(variable, {local, DILocation::get(context, source->getLine(), 0, scope)},
                 function.front().front());
    }
  }
  for (DICompileUnit* unit : module.debug_compile_units())
    unit->replaceGlobalVariables(MDTuple::get(context, std::exchange(constants, {})));
}

void DebugVariables::pin(Function& item) {
  describe_as_artificial(item);
  for (Function& function : *item.getParent()) {
    // Otherwise a debugger would show a kernel under the name that Clang gives its body,
    // __clang_ocl_kern_imp_NAME.
    if (&function != &item && function.getSubprogram()) function.getSubprogram()->replaceLinkageName(nullptr);
    SmallVector<std::pair<Value*, Variable>> declared;
    for (Instruction& instruction : instructions(function)) {
      for (const DbgVariableRecord& record : filterDbgVars(instruction.getDbgRecordRange())) {
        Value* address = record.getVariableLocationOp(0);
        const auto* variable = dyn_cast_or_null<AllocaInst>(address);
        // Images and samplers have nothing to show.
        if (variable ? !variable->getAllocatedType()->isTargetExtTy() : isa_and_nonnull<Argument>(address))
          declared.push_back({address, {record.getVariable(), record.getDebugLoc()}});
      }
      instruction.dropDbgRecords();
    }
    for (const auto& [address, variable] : declared) {
      auto* definition = dyn_cast<Instruction>(address);
      add_marker(*address, variable, definition ? *definition->getNextNode() : function.front().front());
    }
  }
  pin_local_variables(*item.getParent());
}

void DebugVariables::mark_addresses(Function& item, bool is_scalar) {
  const std::vector<Variable> before_inlining = std::exchange(variables_, {});
  const SmallVector<CallInst*> markers = variable_markers(item);
  if (!is_scalar) {
    for (CallInst* marker : markers) marker->eraseFromParent();
    return;
  }
  BasicBlock* body = split_off_allocas(item);
  const SmallVector<CallInst*> barriers = calls_to(item, Primitive::barrier);
  for (CallInst* marker : markers) {
    variables_.push_back({before_inlining[index_in(*marker)].source, marker->getDebugLoc()});
    marker->setArgOperand(1, ConstantInt::get(marker->getArgOperand(1)->getType(), variables_.size() - 1));
    // Otherwise a breakpoint on the declaration would stop at every copy of the marker.
    marker->setDebugLoc({});
    // Any other address is an argument that points to its caller's variable, and is known only at the call.
    if (!isa<AllocaInst, GlobalVariable>(marker->getArgOperand(0))) continue;
    marker->clone()->insertInto(body, body->begin());
    for (CallInst* barrier : barriers) marker->clone()->insertAfter(barrier);
    marker->eraseFromParent();
  }
}

void DebugVariables::describe(Function& entry) const {
  DIBuilder debug(*entry.getParent(), /*AllowUnresolved=*/false, entry.getSubprogram()->getUnit());
  std::vector<AllocaInst*> slots(variables_.size());
  for (CallInst* marker : variable_markers(entry)) {
    const Variable& variable = variables_[index_in(*marker)];
    AllocaInst*& slot = slots[index_in(*marker)];
    if (!slot) {
      slot = allocate(entry, marker->getArgOperand(0)->getType(), "address");
      debug.insertDeclare(slot, variable.source, debug.createExpression({dwarf::DW_OP_deref}), variable.place,
                          &entry.getEntryBlock());
    }
    IRBuilder<>(marker).CreateStore(marker->getArgOperand(0), slot, /*isVolatile=*/true);
    marker->eraseFromParent();
  }
}

}  // namespace weft

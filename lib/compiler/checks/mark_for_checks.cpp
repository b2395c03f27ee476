#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/ReplaceConstant.h>

#include "compiler/checks/checks.h"
#include "compiler/checks/markers.h"
#include "compiler/ir/address_spaces.h"
#include "compiler/ir/editing.h"

namespace weft {
using namespace llvm;
namespace {

CheckedObject describe_argument(const KernelArgument& argument) {
  constexpr std::array kinds{"private", "global", "constant", "local", "image", "sampler", "pipe", "queue"};
  const bool is_exempt = argument.kind == ArgumentKind::value || is_opaque(argument.kind);
  return {is_exempt ? CheckedObject::Kind::exempt : CheckedObject::Kind::shared,
          std::string("the ") + kinds.at(static_cast<size_t>(argument.kind)) + " argument '" + argument.name +
              "'"};
}

/// Clang names a kernel's `local` variable "kernel.name", and a parameter's copy "name.addr".
CheckedObject describe_variable(const Value& variable) {
  constexpr std::array spaces{"private", "global", "constant", "local", "generic"};
  const unsigned space = variable.getType()->getPointerAddressSpace();
  const StringRef name = variable.getName();
  const StringRef own = isa<GlobalVariable>(variable) && name.contains('.') ? name.split('.').second : name;
  const std::string kind = std::string(spaces.at(space)) + " variable";
  return {isa<AllocaInst>(variable)                       ? CheckedObject::Kind::is_private
          : space == local_space || space == global_space ? CheckedObject::Kind::shared
                                                          : CheckedObject::Kind::exempt,
          own.empty() ? "a " + kind : "the " + kind + " '" + own.split('.').first.str() + "'"};
}

CallInst* emit_marker(IRBuilderBase& builder, StringRef marker, Type* result, ArrayRef<Value*> operands,
                      MemoryEffects effects) {
  std::string name = marker.str();
  raw_string_ostream(name) << *(result->isVoidTy() ? operands.front()->getType() : result);
  const auto types = map_to_vector(operands, [](const Value* operand) { return operand->getType(); });
  auto* callee = cast<Function>(builder.GetInsertBlock()
                                    ->getModule()
                                    ->getOrInsertFunction(name, FunctionType::get(result, types, false))
                                    .getCallee());
  callee->setMemoryEffects(effects);
  callee->setDoesNotThrow();
  callee->setWillReturn();
  return builder.CreateCall(callee, operands);
}

/// Inserts an object marker before `place`, and makes the variable's uses in that function use the marker.
void mark_object(Value& variable, uint64_t bytes, Instruction& place, size_t object) {
  IRBuilder<> builder(&place);
  Value* marked =
      emit_marker(builder, markers::object, variable.getType(),
                  {&variable, builder.getInt64(object), builder.getInt64(bytes)}, MemoryEffects::none());
  variable.replaceUsesWithIf(marked, [&](const Use& use) {
    const auto* user = dyn_cast<Instruction>(use.getUser());
    return user && user != marked && user->getFunction() == place.getFunction() &&
           !user->isLifetimeStartOrEnd();
  });
}

/// A variable in a loop is declared anew in each iteration.
SmallVector<Instruction*> declarations_of(AllocaInst& variable) {
  SmallVector<Instruction*> starts;
  for (User* user : variable.users())
    if (auto* call = dyn_cast<IntrinsicInst>(user);
        call && call->getIntrinsicID() == Intrinsic::lifetime_start)
      starts.push_back(call);
  if (starts.empty()) starts.push_back(&variable);
  return starts;
}

void mark_private_variable(AllocaInst& variable, size_t object) {
  Type* type = variable.getAllocatedType();
  const uint64_t bytes = *variable.getAllocationSize(variable.getDataLayout());
  for (Instruction* declaration : declarations_of(variable)) {
    IRBuilder<> builder(declaration->getNextNode());
    builder.SetCurrentDebugLocation(declaration->getDebugLoc());
    if (type->isAggregateType()) {
      emit_marker(builder, markers::declare, builder.getVoidTy(),
                  {&variable, builder.getInt64(object), builder.getInt64(bytes)}, MemoryEffects::unknown());
    } else if (!type->isTargetExtTy()) {
      builder.CreateAlignedStore(
          emit_marker(builder, markers::uninitialized, type, builder.getInt64(object), MemoryEffects::none()),
          &variable, variable.getAlign());
    }
  }
  if (type->isAggregateType()) mark_object(variable, bytes, *variable.getNextNode(), object);
}

void mark_program_variable(GlobalVariable& variable, size_t object) {
  convertUsersOfConstantsToInstructions(&variable);
  SmallSetVector<Function*, 4> functions;
  for (User* user : variable.users())
    if (auto* instruction = dyn_cast<Instruction>(user)) functions.insert(instruction->getFunction());
  for (Function* function : functions) {
    mark_object(variable, variable.getDataLayout().getTypeAllocSize(variable.getValueType()),
                function->front().front(), object);
  }
}

void mark_branches(Function& function) {
  for (BasicBlock& block : function) {
    Instruction* branch = block.getTerminator();
    if (branch->getNumSuccessors() < 2) continue;
    IRBuilder<> builder(branch);
    emit_marker(builder, markers::branch, builder.getVoidTy(), branch->getOperand(0),
                MemoryEffects::inaccessibleMemOnly());
  }
}

}  // namespace

void mark_for_checks(Module& module, const KernelSignature& kernel, CheckTables& tables) {
  std::vector<CheckedObject>& objects = tables.objects;
  objects = {{}};
  append_range(objects, map_range(kernel.arguments, describe_argument));
  for (Function& function : module) {
    for (AllocaInst* variable : find_all<AllocaInst>(function)) {
      mark_private_variable(*variable, objects.size());
      objects.push_back(describe_variable(*variable));
    }
    mark_branches(function);
  }
  for (GlobalVariable& variable : module.globals()) {
    // Skip literals, which have private linkage. The lowering of printf must still see its format strings.
    if (variable.hasPrivateLinkage() || !variable.hasInitializer()) continue;
    mark_program_variable(variable, objects.size());
    objects.push_back(describe_variable(variable));
  }
}

void remove_library_checks(Module& module) {
  Function* report = module.getFunction(markers::outside_image);
  while (report != nullptr && !report->use_empty()) cast<CallInst>(report->user_back())->eraseFromParent();
}

}  // namespace weft

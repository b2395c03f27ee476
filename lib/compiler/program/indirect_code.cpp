#include "compiler/program/indirect_code.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include "compiler/ir/editing.h"

namespace weft {
namespace {

constexpr const char* constructor_attribute = "weft.constructor";
constexpr const char* block_attribute = "weft.block";

/// Returns the function's address as a generic pointer, which is how Clang and the SPIR-V reader pass a
/// block. Null if it is never passed.
llvm::Constant* generic_address_of(llvm::Function& function) {
  function.removeDeadConstantUsers();
  for (llvm::User* user : function.users()) {
    auto* cast = llvm::dyn_cast<llvm::ConstantExpr>(user);
    if (cast != nullptr && cast->getOpcode() == llvm::Instruction::AddrSpaceCast) return cast;
  }
  return nullptr;
}

}  // namespace

void mark_constructors(llvm::Module& module) {
  if (llvm::Function* at_exit = module.getFunction("__cxa_atexit");
      at_exit != nullptr && at_exit->isDeclaration()) {
    for (llvm::User* user : llvm::make_early_inc_range(at_exit->users()))
      if (auto* call = llvm::dyn_cast<llvm::CallInst>(user); call != nullptr && call->use_empty())
        call->eraseFromParent();
  }
  llvm::GlobalVariable* list = module.getNamedGlobal("llvm.global_ctors");
  if (list == nullptr) return;
  for (llvm::Value* entry : list->getInitializer()->operand_values()) {
    auto* function =
        llvm::cast<llvm::Function>(llvm::cast<llvm::User>(entry)->getOperand(1)->stripPointerCasts());
    function->addFnAttr(constructor_attribute);
    function->removeFromParent();
    module.getFunctionList().push_back(function);
  }
  list->setName("weft.constructors");  // The list keeps the linker from dropping the constructors.
}

bool is_constructor(const llvm::Function& function) { return function.hasFnAttribute(constructor_attribute); }

void number_blocks(llvm::Module& module) {
  if (llvm::GlobalVariable* constructors = module.getNamedGlobal("weft.constructors"))
    constructors->eraseFromParent();
  unsigned count = 0;
  for (llvm::Function& function : module) {
    llvm::Constant* address = generic_address_of(function);
    if (address == nullptr) continue;
    const bool is_kernel = function.getCallingConv() == llvm::CallingConv::SPIR_KERNEL;
    if (is_kernel) {
      function.addFnAttr(block_attribute);
      function.addFnAttr("uniform-work-group-size", "false");
    }
    llvm::Type* size = module.getDataLayout().getIntPtrType(module.getContext());
    address->replaceAllUsesWith(llvm::ConstantExpr::getIntToPtr(
        llvm::ConstantInt::get(size, is_kernel ? ++count : 0), address->getType()));
  }
}

void number_labels(llvm::Module& module) {
  llvm::IntegerType* size = module.getDataLayout().getIntPtrType(module.getContext());
  for (llvm::Function& function : module) {
    llvm::DenseMap<const llvm::BasicBlock*, llvm::ConstantInt*> numbers;
    for (llvm::BasicBlock& block : function) {
      llvm::BlockAddress* address = llvm::BlockAddress::lookup(&block);
      if (address == nullptr) continue;
      llvm::ConstantInt* number = llvm::ConstantInt::get(size, numbers.size() + 1);
      numbers[&block] = number;
      address->replaceAllUsesWith(llvm::ConstantExpr::getIntToPtr(number, address->getType()));
      address->destroyConstant();
    }
    for (llvm::IndirectBrInst* jump : find_all<llvm::IndirectBrInst>(function)) {
      llvm::IRBuilder<> builder(jump);
      llvm::BasicBlock* nowhere = add_block(builder, "no_label");
      llvm::SwitchInst* choice =
          builder.CreateSwitch(builder.CreatePtrToInt(jump->getAddress(), size), nowhere);
      for (llvm::BasicBlock* label :
           llvm::SetVector<llvm::BasicBlock*>(llvm::succ_begin(jump), llvm::succ_end(jump)))
        if (llvm::ConstantInt* number = numbers.lookup(label)) choice->addCase(number, label);
      llvm::IRBuilder<>(nowhere).CreateUnreachable();
      jump->eraseFromParent();
    }
  }
}

bool is_block(const llvm::Function& function) { return function.hasFnAttribute(block_attribute); }

}  // namespace weft

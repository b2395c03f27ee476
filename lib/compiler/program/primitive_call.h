#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "compiler/ir/address_spaces.h"

namespace weft {

/// Calls a primitive that returns the address of a block of global memory, and declares it if necessary.
inline llvm::Value* call_address_primitive(llvm::IRBuilder<>& builder, llvm::StringRef name) {
  llvm::Module& module = *builder.GetInsertBlock()->getModule();
  auto* primitive = llvm::cast<llvm::Function>(
      module.getOrInsertFunction(name, builder.getPtrTy(global_space)).getCallee());
  primitive->setCallingConv(llvm::CallingConv::SPIR_FUNC);
  primitive->setDoesNotAccessMemory();
  primitive->setDoesNotThrow();
  primitive->setWillReturn();
  llvm::CallInst* call = builder.CreateCall(primitive);
  call->setCallingConv(llvm::CallingConv::SPIR_FUNC);
  return call;
}

}  // namespace weft

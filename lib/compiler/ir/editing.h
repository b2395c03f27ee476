// Small IR-editing helpers that many passes use.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace weft {

/// Returns the function's instructions of one kind, as a list that stays valid while they are replaced.
template <class Kind>
llvm::SmallVector<Kind*> find_all(llvm::Function& function) {
  llvm::SmallVector<Kind*> found;
  for (llvm::Instruction& instruction : llvm::instructions(function))
    if (auto* match = llvm::dyn_cast<Kind>(&instruction)) found.push_back(match);
  return found;
}

/// Returns the function that the instruction calls, if that has a body. Otherwise returns null.
inline llvm::Function* defined_callee(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  return callee != nullptr && !callee->isDeclaration() ? callee : nullptr;
}

inline bool is_assembly(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  return call != nullptr && call->isInlineAsm();
}

// Each returns the address that the instruction reads or writes, or null.
const llvm::Value* address_read(const llvm::Instruction& access);
const llvm::Value* address_written(const llvm::Instruction& access);
/// The operand with the address of a load, a store or an atomic update. Null for other instructions.
llvm::Use* address_operand(llvm::Instruction& access);

/// Inlines the call, or throws an InternalError. Returns the calls that it copied.
llvm::SmallVector<llvm::CallBase*, 8> inline_call(llvm::CallBase& call);

inline void replace(llvm::Instruction& old, llvm::Value* replacement) {
  old.replaceAllUsesWith(replacement);
  old.eraseFromParent();
}

/// Deletes the functions and variables that `root` does not reach, and gives the other definitions internal
/// linkage.
void keep_only(llvm::Function& root);

/// Splits the entry block so that it holds all the allocas and nothing else. Returns the new block.
llvm::BasicBlock* split_off_allocas(llvm::Function& function);

/// Splits the block before `place`, and leaves the builder at the end of the first half, which has no
/// terminator. Returns the second half.
llvm::BasicBlock* open_gap_before(llvm::IRBuilderBase& builder, llvm::Instruction& place,
                                  const llvm::Twine& name = "");

/// Adds an alloca of `bytes` bytes to the function's entry block.
llvm::AllocaInst* allocate_bytes(llvm::Function& function, uint64_t bytes, llvm::Align alignment,
                                 const llvm::Twine& name);

/// Adds an alloca to the function's entry block.
llvm::AllocaInst* allocate(llvm::Function& function, llvm::Type* type, const llvm::Twine& name);

/// Promotes allocas to SSA values. They must only be loaded and stored, with their own types.
void promote(llvm::Function& function, llvm::ArrayRef<llvm::AllocaInst*> variables);

/// Repairs SSA form after edges have moved: a use that its value no longer dominates gets the value that was
/// computed last.
void restore_dominance(llvm::Function& function);

/// Emits `for (i = 0; i < count; ++i) body(i)` at the end of the builder's block. `count` is at least 1.
void emit_counted_loop(llvm::IRBuilderBase& builder, llvm::Value* count, const llvm::Twine& name,
                       llvm::function_ref<void(llvm::Value*)> body);

llvm::BasicBlock* add_block(llvm::IRBuilderBase& builder, const llvm::Twine& name);

/// Attaches empty metadata of the kind `name`.
inline void mark(llvm::Instruction& instruction, llvm::StringRef name) {
  instruction.setMetadata(name, llvm::MDNode::get(instruction.getContext(), {}));
}

}  // namespace weft

#pragma once

#include <llvm/IR/IntrinsicInst.h>

#include "compiler/checks/bounds.h"
#include "compiler/checks/shadows.h"

namespace weft {

/// Instruments the instructions that access memory. Each is first tested for an uninitialised address and for
/// its bounds. Private memory's shadow is then accessed in line, and any other through the hook.
class MemoryChecks {
 public:
  /// `accesses` lists the kernel's instructions, before any has been instrumented.
  MemoryChecks(llvm::Function& item, llvm::ArrayRef<llvm::Instruction*> accesses, CheckTables& tables,
               Hook& hook, BoundsTracker& bounds, Shadows& shadows);

  /// Returns false, and does nothing, if the instruction is not an access.
  bool instrument(llvm::Instruction& instruction);

  /// Emits the address of a private byte's shadow.
  llvm::Value* shadow_address(llvm::IRBuilderBase& builder, llvm::Value* pointer) const;

 private:
  void load(llvm::LoadInst& load);
  void store(llvm::StoreInst& store);
  void update(llvm::Instruction& update, llvm::Value* operand);
  void move_block(llvm::MemIntrinsic& block);

  void check_address(llvm::Instruction& access, llvm::Value* pointer, llvm::Value* bytes, bool reads,
                     bool writes);
  void note_write(llvm::Value* object);
  std::optional<CheckedObject::Kind> kind_of(llvm::Value* pointer);
  CheckSite site_for(const llvm::Instruction& access, CheckAction action) const;
  void follow_atomic(llvm::Instruction& access, CheckSite site, llvm::Value* pointer);

  /// Calls `visit` for each scalar or vector in a value of this type, with its address and its indices.
  void for_each_member(llvm::IRBuilderBase& builder, llvm::Type* type, llvm::Value* pointer,
                       llvm::function_ref<void(llvm::Type*, llvm::Value*, llvm::ArrayRef<unsigned>)> visit,
                       llvm::SmallVector<unsigned> indices = {}) const;

  const llvm::DataLayout& layout_;
  CheckTables& tables_;
  Hook& hook_;
  BoundsTracker& bounds_;
  Shadows& shadows_;
  llvm::SmallPtrSet<const llvm::Instruction*, 8> peeks_;
  llvm::SmallPtrSet<const llvm::Value*, 16> written_;
  bool builds_own_locks_ = false;
};

/// Fills in the order and the scope of a fence or an atomic access.
void describe_order(const llvm::Instruction& atomic, CheckSite& site);

}  // namespace weft

#pragma once

#include <llvm/IR/IRBuilder.h>

#include <map>

#include "protocol/checks.h"

namespace weft {

/// Emits a checked kernel's calls to the runtime, and lists their sites.
class Hook {
 public:
  /// `prologue` is where values that the whole work-item uses are computed.
  Hook(llvm::IRBuilderBase& prologue, std::vector<CheckSite>& sites);

  /// The site gets the builder's source line. Each operand is an integer or a pointer.
  llvm::Value* call(llvm::IRBuilderBase& builder, CheckSite site, llvm::ArrayRef<llvm::Value*> operands = {});

  /// Makes the call before `place`, if the condition is true.
  void report_if(llvm::Value* condition, llvm::Instruction& place, const CheckSite& site,
                 llvm::ArrayRef<llvm::Value*> operands = {});
  /// The same, but the work-item then ends.
  void stop_if(llvm::Value* condition, llvm::Instruction& place, const CheckSite& site,
               llvm::ArrayRef<llvm::Value*> operands = {});

 private:
  void call_if(llvm::Value* condition, llvm::Instruction& place, const CheckSite& site,
               llvm::ArrayRef<llvm::Value*> operands, bool stops);

  std::vector<CheckSite>& sites_;
  std::map<CheckSite, uint64_t> numbers_;
  llvm::Function* function_;
  llvm::Value* local_id_;
  llvm::BasicBlock* exit_;
};

/// Converts an integer or a pointer to 64 bits, without a sign.
llvm::Value* as_operand(llvm::IRBuilderBase& builder, llvm::Value* value);

/// Reads a 64-bit field of a record that the runtime owns, and that does not change during the launch.
llvm::Value* read_field(llvm::IRBuilderBase& builder, llvm::Value* record, size_t offset);

}  // namespace weft

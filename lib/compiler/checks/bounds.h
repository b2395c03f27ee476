#pragma once

#include "compiler/checks/hook.h"
#include "protocol/signature.h"

namespace weft {

/// The object that a pointer was derived from, its size, and the pointer's offset in it. All are 64-bit
/// values.
struct Bounds {
  llvm::Value* object;
  llvm::Value* size;
  llvm::Value* offset;
};

/// Emits the code that computes the Bounds of each pointer, on demand.
///
/// It also moves the private variables into one *frame*, followed by their shadows. So the shadow of any
/// private byte is at a fixed distance from it, however its address was computed.
class BoundsTracker {
 public:
  BoundsTracker(llvm::IRBuilderBase& prologue, const KernelSignature& kernel, CheckTables& tables,
                Hook& hook);

  Bounds of(llvm::Value* pointer);
  /// Inserts a test before `access`, which stops the work-item if `bytes` bytes at `pointer` are out of
  /// bounds.
  void check(llvm::Instruction& access, llvm::Value* pointer, llvm::Value* bytes, bool reads, bool writes);
  /// A value that is true if the object is an argument whose Extent is settled. Null if it cannot be.
  llvm::Value* is_settled(const llvm::Value* object) const { return settled_.lookup(object); }

 private:
  llvm::Value* constant(uint64_t value) const { return llvm::ConstantInt::get(number_, value); }
  llvm::Value* add_object(CheckedObject::Kind kind, std::string name);
  void start_arguments(llvm::IRBuilderBase& prologue, const KernelSignature& kernel);
  void make_frame(llvm::IRBuilderBase& prologue);
  Bounds derive(llvm::Instruction& pointer);
  Bounds merge(llvm::PHINode& pointer);
  Bounds look_up(llvm::Instruction& pointer);

  CheckTables& tables_;
  Hook& hook_;
  llvm::IntegerType* number_;
  llvm::Value* frame_ = nullptr;
  llvm::Value* frame_object_;
  Bounds exempt_;
  llvm::DenseMap<llvm::Value*, Bounds> known_;
  llvm::DenseMap<const llvm::Value*, llvm::Value*> settled_;
};

}  // namespace weft

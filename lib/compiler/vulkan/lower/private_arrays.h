#pragma once

#include <llvm/IR/Instructions.h>

#include "compiler/vulkan/lower/passes.h"

namespace weft::vulkan {

/// Gives the private variables offsets, and arrays to live in. A variable whose pointers mix with no others
/// has an array of its own, which the driver may keep in registers. The rest share one.
class PrivateArrays {
 public:
  struct Place {
    uint32_t array;  ///< An index in Memory::arrays.
    uint32_t start;  ///< The offset of its first element.
  };

  /// Needs accesses of at most 32 bits.
  PrivateArrays(llvm::Function& function, const Traits& traits, Memory& memory);

  uint32_t offset_of(const llvm::AllocaInst& variable) const { return offsets_.at(&variable); }
  Place place_of(const llvm::Value* pointer) const;

 private:
  void allocate(const llvm::AllocaInst& variable);
  Place add_array(uint64_t start, llvm::Type* element);

  Memory& memory_;
  llvm::DenseMap<const llvm::AllocaInst*, uint32_t> offsets_;
  llvm::DenseMap<const llvm::Value*, Place> places_;  ///< Of the pointers into arrays of their own.
  Place shared_{};
};

}  // namespace weft::vulkan

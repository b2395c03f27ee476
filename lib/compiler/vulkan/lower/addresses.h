// How pointers are represented as integers.
//
// - A global or constant pointer is a buffer device address.
// - A local or private pointer is a 32-bit offset, counted from `first_offset` so that it is not null.
// - A generic pointer is a global one, or an offset whose high word is a tag. No GPU has such addresses.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "compiler/ir/address_spaces.h"
#include "compiler/ir/editing.h"

namespace weft::vulkan {

inline constexpr uint32_t first_offset = 1 << 16;

inline bool has_offsets(unsigned space) { return space == local_space || space == private_space; }

inline uint64_t tag_of(unsigned space) { return 0x4000'0000 + (space << 16); }

/// Emits the test that a generic pointer points into local or private memory.
inline llvm::Value* emit_is_in(llvm::IRBuilderBase& builder, llvm::Value* pointer, unsigned space) {
  llvm::Value* high = builder.CreateLShr(builder.CreatePtrToInt(pointer, builder.getInt64Ty()), 32);
  return builder.CreateICmpEQ(high, builder.getInt64(tag_of(space)));
}

/// The type that a load, a store or an atomic update reads or writes.
inline llvm::Type* accessed_type(const llvm::Instruction& access) {
  using namespace llvm;
  return isa<LoadInst, AtomicRMWInst>(access) ? access.getType()
                                              : access.getOperand(isa<StoreInst>(access) ? 0 : 1)->getType();
}

}  // namespace weft::vulkan

// The strategies for widening a load or a store. widen_memory.cpp chooses between them.
#pragma once

#include "compiler/cpu/widen/widening.h"

namespace weft {

/// A non-atomic load or store of a scalar or a short vector. For a load, the functions below return one
/// vector for each element of the loaded type.
struct GangAccess {
  llvm::Value* pointer = nullptr;
  llvm::Type* type = nullptr;
  llvm::Type* element = nullptr;
  unsigned count = 1;  ///< The number of elements in `type`.
  unsigned element_bytes = 0;
  llvm::Align alignment;     ///< The alignment of each element.
  Values stored;             ///< For a store, one vector for each element.
  bool streams = false;      ///< Whole cache lines may be written with non-temporal stores.
  bool is_volatile = false;  ///< Only access_blocks supports volatile accesses.

  bool is_store() const { return !stored.empty(); }
};

/// True if the addresses of a row's lanes are close enough together for one vector access.
bool suits_block_access(const Widening& widening, const GangAccess& access);

/// Emits one vector access for each row, with shuffles. The pointer's stride must hold. In access_blocks.cpp.
Values access_blocks(Widening& widening, const GangAccess& access);

/// Emits one scalar access for each lane, at a constant offset from the base. All lanes must be active, and
/// the pointer's stride must hold. This and the next three are in access_lanes.cpp.
Values access_spaced(Widening& widening, const GangAccess& access);

/// Emits one scalar load for each row. The pointer's stride must be zero, and must hold.
Values load_once(Widening& widening, const GangAccess& access);

/// Emits a gather or a scatter, which works for any pointer. With `rare`, the code is small rather than fast.
Values access_scattered(Widening& widening, const GangAccess& access, bool rare);

/// Emits an atomic update for each lane, without a loop. All lanes must be active.
Values update_all_lanes(Widening& widening, llvm::AtomicRMWInst& update);

/// Splits a block into `count` vectors of `lanes` lanes each. Consecutive lanes are `stride` elements apart
/// in the block.
Values deinterleave(GangBuilder& builder, llvm::Value* block, unsigned lanes, unsigned count, int stride);

}  // namespace weft

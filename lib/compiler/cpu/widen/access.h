// What the ways of widening a load or a store share. widen_memory.cpp chooses between them.
#pragma once

#include "compiler/cpu/widen/widening.h"

namespace weft {

/// A load or store, not atomic, of a scalar or a short vector. The functions below return a load's parts.
struct GangAccess {
  llvm::Value* pointer = nullptr;
  llvm::Type* type = nullptr;
  llvm::Type* element = nullptr;
  unsigned count = 1;  ///< Of elements.
  unsigned element_bytes = 0;
  llvm::Align alignment;     ///< Of each element.
  Values stored;             ///< The parts of the value, for a store.
  bool streams = false;      ///< Whole cache lines may be stored past the cache.
  bool is_volatile = false;  ///< Only access_blocks takes such an access.

  bool is_store() const { return !stored.empty(); }
};

/// Whether the elements of a row's accesses are close enough to be reached as one vector.
bool suits_block_access(const Widening& widening, const GangAccess& access);

/// One vector access for each row, with shuffles. Needs the pointer's stride to hold. In access_blocks.cpp.
Values access_blocks(Widening& widening, const GangAccess& access);

/// One scalar access for each lane, at a fixed distance from the base. Needs all lanes to be active, and the
/// pointer's stride to hold. This and the next two are in access_lanes.cpp.
Values access_spaced(Widening& widening, const GangAccess& access);

/// One scalar load for each row. Needs a stride of zero to hold.
Values load_once(Widening& widening, const GangAccess& access);

/// A gather or a scatter, for any pointer. If it is `rare`, it is kept small rather than fast.
Values access_scattered(Widening& widening, const GangAccess& access, bool rare);

/// An atomic update for each lane, as straight code. Needs all lanes to be active.
Values update_all_lanes(Widening& widening, llvm::AtomicRMWInst& update);

/// The parts of a vector that holds `count` elements for each of `lanes` lanes, `stride` elements apart.
Values deinterleave(GangBuilder& builder, llvm::Value* block, unsigned lanes, unsigned count, int stride);

}  // namespace weft

// The passes that all GPU back ends share. On a GPU the hardware puts work-items on lanes, so the work-item's
// function is the kernel. Nothing here depends on a vendor or on a sub-group size.
// Tests: tests/compiler/simt/.
#pragma once

#include <llvm/IR/Module.h>

#include "compiler/ir/optimizer.h"
#include "protocol/native_code.h"

namespace weft {

/// A target's numbers for two of SPIR's address spaces. The private, global and local spaces keep theirs.
struct AddressSpaceNumbers {
  unsigned constant;
  unsigned generic;
};

/// Moves a module to the target's address spaces, and returns the function that replaces `item`. Loads from
/// constant memory become invariant, and a null pointer stays null when it is cast. Needs every call inlined.
llvm::Function& renumber_address_spaces(llvm::Function& item, AddressSpaceNumbers numbers);

/// Computes global ids and sub-group ids from the local and group ids that a GPU provides. With `small_ids`,
/// the arithmetic has 32 bits. Must run before specialize_queries.
void expand_id_queries(llvm::Function& item, bool small_ids, uint32_t sub_group_size);

/// Runs LLVM's basic clean-up passes. The primitives should not be lowered yet, so that they fold.
void simplify_for_simt(llvm::Function& item, Optimizer& optimizer);

/// Unrolls short loops fully, and optimises memory accesses.
void optimize_for_simt(llvm::Function& item, Optimizer& optimizer);

/// Makes each thread do the work of the same work-item in several neighbouring work-groups, so that their
/// loads overlap, and their barriers and common values are shared. Returns a count of 1 if it changed
/// nothing.
///
///     s[t] = a[g * n + t]; barrier();   =>   s0[t] = a[2 * g * n + t]; s1[t] = a[(2 * g + 1) * n + t];
///     barrier();
///
/// Needs optimised code whose primitives are not lowered yet.
GroupFusion fuse_groups(llvm::Function& item, const FusionOffer& offer, const KernelSignature& signature,
                        Optimizer& optimizer);

/// Makes the code between a loop that waits and the write that releases other work-items a part of that loop.
/// On a GPU, lanes that leave a loop may stop until all have left it, so a lock's holder would never release
/// it. Returns true if it changed anything. Needs primitives that are not lowered yet.
///
///     while (!lock()) {} work(); unlock();   =>   for (;;) if (lock()) { work(); unlock(); break; }
bool extend_waiting_loops(llvm::Function& item, Optimizer& optimizer);

/// Where one pointer is indexed as several types, gives those addresses byte offsets. LLVM's load-store
/// vectoriser compares only the indices, and so takes `((int2*)p)[i]` and `p[i]` for one address. Returns
/// true if it changed anything.
bool spell_out_mixed_strides(llvm::Function& function);

/// Unrolls the other loops partly. Register allocation and scheduling are left to the GPU driver's compiler.
void unroll_for_simt(llvm::Function& item, Optimizer& optimizer);

/// Marks loads as invariant if they read a disjoint argument that the kernel never writes. They can then move
/// across stores and barriers, and use a read-only cache.
void mark_read_only_loads(llvm::Function& item);

/// Moves a few invariant loads up over the branches that precede them, such as that to a built-in's rare
/// case. The GPU driver's compiler starts a load early only within its block.
void hoist_read_only_loads(llvm::Function& item);

/// Sets an unroll count on each innermost loop that has no unrolling pragma. A GPU issues a thread's
/// instructions in order, so only unrolling lets one iteration's loads overlap another's arithmetic.
void choose_unroll_counts(llvm::Function& item, Optimizer& optimizer);

/// The alignment of both blocks in LaunchInputs. No argument slot and no GPU load needs more.
inline constexpr llvm::Align launch_block_alignment = llvm::Align::Constant<16>();

/// The addresses at which a kernel's entry function finds its launch.
struct LaunchInputs {
  llvm::Value* record;        ///< The LaunchRecord.
  llvm::Value* arguments;     ///< The argument block. May be null if the kernel has no arguments.
  llvm::Value* local_memory;  ///< The start of the work-group's local memory.
};

/// Moves the body of `item` into the empty function `entry`, and deletes `item`. Its parameters, and the
/// queries that are left, become loads from `inputs`.
void move_into_entry(llvm::Function& item, llvm::Function& entry, const KernelSignature& signature,
                     const LaunchInputs& inputs);

}  // namespace weft

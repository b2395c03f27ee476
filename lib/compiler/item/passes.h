// The passes that are not about vectors, in the order in which pipeline.cpp runs them.
// Each has tests in tests/compiler/, in a file of its name.
#pragma once

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include "compiler/cpu/analysis/gang.h"
#include "compiler/ir/optimizer.h"
#include "protocol/native_code.h"
#include "protocol/signature.h"

namespace weft {

/// Replaces the module's kernels with one function for one work-item, which calls `kernel`.
///
/// Its parameters are plain: a pointer for an image or a struct, and flags for a sampler. Known arguments are
/// constants, and disjoint ones are marked. What it does not reach is deleted.
llvm::Function& isolate_kernel(llvm::Function& kernel, const Specialization& specialization);

/// Gives every integer division a divisor that cannot trap, since OpenCL allows `x / 0` and `INT_MIN / -1`.
///
///     x / y   =>   (y == -1 ? -x : x) / (y == 0 || y == -1 ? 1 : y)
///
/// A divisor that all work-items share stays shared. Must come before any optimisation, which would take such
/// a division for unreachable.
void guard_divisions(llvm::Function& function);

/// Freezes each conversion from floating point to an integer. Out of range, OpenCL gives some value of the
/// type, and LLVM poison: a back end would then use `(uchar)300.0f` as an index without truncating it. Must
/// come before any optimisation.
void freeze_conversions(llvm::Function& function);

/// The answers to the built-in library's questions about the target and the build options.
struct LibraryTraits {
  bool has_fma = false;
  bool has_rounding = false;
  bool has_fine_estimates = false;
  bool relaxed_math = false;
  bool is_gpu = false;
};

/// Inlines every call but those to the library's rare paths, and deletes the functions that this leaves
/// unused.
///
/// It works from the top down, so that constant arguments (traits, image formats, samplers) prune each callee
/// as it is copied. Leaves images, samplers and events as pointers.
void inline_calls(llvm::Function& item, const LibraryTraits& traits, Optimizer& optimizer);

/// Makes queries constants where the specialisation fixes them, and bounds the rest.
///
///     get_global_id(0)   =>   group_id * 64 + local_id, below 2^30
///
/// With those bounds, the casts in `int i = get_global_id(0)` fold away. A lane dimension changes places
/// with dimension 0, and groups of one work-item become the work-items of larger ones. In sub-groups of
/// one work-item, ballots and shuffles become their operands. Needs every call inlined.
void specialize_queries(llvm::Function& item, const Specialization& specialization);

/// Assumes no more of the alignment of an access than that of its elements.
///
/// The specification makes applications align what they lend a buffer, but malloc and NumPy give 16 bytes,
/// and kernels cast arrays of scalars to vectors. An instruction that needs more is no faster. Needs every
/// call inlined.
void distrust_alignment(llvm::Function& item);

/// Asks for the full unrolling of loops that walk private arrays, which then fit in registers, and forbids it
/// for loops with barriers, where each copy would be another region. Among many loops, it forbids it for all
/// that walk no such array.
void hint_unrolling(llvm::Function& item, Optimizer& optimizer);

/// Places `local` variables in the group's local memory, and refuses one that asks for more than its
/// `alignment`.
///
/// From here on that memory is one object, local arguments included, so that a vector may reach past a
/// variable.
void place_local_variables(llvm::Function& item, uint64_t alignment);

enum class Waiting : uint8_t {
  never,
  at_barriers,  ///< Each loop that may wait passes a barrier in every round, so its whole group is in it.
  yields,
};

/// Finds the loops that may wait for another work-item or for the host to change memory: all that
/// `may_wait` cannot rule out. Unless such a loop passes a barrier in every round, it is made to yield to the
/// group's other gangs, one of which may be what it waits for. Needs reducible loops.
Waiting yield_in_waiting_loops(llvm::Function& item, Optimizer& optimizer);

/// Gives each cycle that has several entries one header, which branches to the entry that was meant. Returns
/// whether there was such a cycle.
///
///     goto a; ... goto b;   =>   to = 0; goto h; ... to = 1; goto h;   h: if (to == 0) goto a; else goto b;
///
/// LLVM 22's `fix-irreducible` leaves invalid IR for some nests of such cycles.
bool make_reducible(llvm::Function& function);

/// Leaves two-way branches, one return, and reducible loops in LCSSA form, each with a preheader and one
/// latch that does nothing but jump back.
void canonicalize(llvm::Function& function, Optimizer& optimizer);

/// Has LLVM's loop vectoriser try the loops of scalar code, such as a task that walks its data itself.
/// Returns whether it vectorised any.
bool vectorize_own_loops(llvm::Function& item, Optimizer& optimizer);

/// Marks the stores to large buffers that the kernel never reads. Where a gang's store then fills whole cache
/// lines, it does not fetch them first. Returns whether there are any. Needs canonical form.
bool mark_streaming_stores(llvm::Function& item, const Gang& gang, const Specialization& facts,
                           Optimizer& optimizer);

/// A gang's function, cut at its barriers.
struct Regions {
  static constexpr int done = -1;

  llvm::SwitchInst* dispatch = nullptr;  ///< Goes to region n on `resume_point` n.
  llvm::CallInst* suspend = nullptr;     ///< Ends every region. Its operand is the next region, or `done`.
  llvm::SmallVector<llvm::BasicBlock*> entries;
  unsigned first_yield = 0;  ///< The regions from this one on follow a yield, not a barrier.
  /// All gangs are known to go through the same regions, and those share few blocks.
  bool lockstep = true;
  /// In lockstep, the variables for values that are the same in all gangs.
  llvm::SmallVector<llvm::AllocaInst*> shared_values;
};

/// Cuts a gang's function at its barriers and yields into regions, each of which ends by naming the next.
///
///     a; barrier(); b;   =>   region 0: a; suspend(1)      region 1: b; suspend(done)
///
/// A value that crosses a cut is computed again where that is cheap, and otherwise kept in a variable. Since
/// this follows widening, masks are such values too: a barrier may stand anywhere. Needs canonical form.
Regions split_barriers(llvm::Function& gang);

/// Makes a function for a whole work-group, by running the regions for each gang in turn.
///
/// In lockstep, each region gets its own loop over the gangs. Otherwise one loop resumes each gang wherever
/// it stopped, until all are done. With more than one region, each gang gets its own copy of every variable.
void loop_over_gangs(llvm::Function& function, const Regions& regions, const Tiling& tiling);

/// Makes atomic operations on local memory plain ones. Needs a function for a whole group, which one thread
/// runs.
void relax_local_atomics(llvm::Function& group);

/// Makes a function for a range of work-groups, x innermost.
void loop_over_groups(llvm::Function& function);

/// Reorders sums of integer vectors, and exclusive ors of scalars, so that the term that is ready last comes
/// last. A hash or a cipher is one long chain of them, with nothing to overlap it. Must come after
/// InstCombine, which puts constants last. Returns whether it found a sum to reorder.
bool shorten_chains(llvm::Function& function);

/// Makes the function wait for its streaming stores, which are not ordered like others.
void fence_streaming_stores(llvm::Function& range);

/// Prefetches for loops that take long steps through a large buffer, as down a column or by the grid's size.
/// Returns whether there are any.
bool prefetch_far_walks(llvm::Function& range, const Specialization& facts, Optimizer& optimizer);

struct ScratchLayout {
  uint64_t fixed_bytes = 0;
  uint64_t bytes_per_gang = 0;
};

/// Replaces the function with a KernelEntry of the same name, which reads arguments and queries from the
/// launch record, and keeps all variables in scratch memory, since nothing is known of the stack's size.
ScratchLayout build_entry(llvm::Function& range, const KernelSignature& signature);

}  // namespace weft

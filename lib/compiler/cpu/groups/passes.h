// The passes that build the loops over gangs and work-groups, in the order in which cpu/pipeline.cpp runs
// them. Each is in a file of its name, with tests in tests/compiler/cpu/.
#pragma once

#include <llvm/IR/Instructions.h>

#include "compiler/cpu/analysis/gang.h"
#include "compiler/ir/optimizer.h"
#include "protocol/signature.h"

namespace weft {

/// Whether a kernel has loops that may wait for another work-item or for the host, and how those make
/// progress.
enum class Waiting : uint8_t {
  never,
  at_barriers,  ///< Every such loop passes a barrier in each iteration, which lets the whole group run.
  yields,       ///< Some such loop now yields to the group's other gangs.
};

/// Inserts a yield into each loop for which `may_wait` is true, because the loop may be waiting for another
/// gang of its own work-group. A loop that passes a barrier in every iteration needs none. Needs reducible
/// loops.
Waiting yield_in_waiting_loops(llvm::Function& item, Optimizer& optimizer);

/// Yields after each volatile access to local memory and each local fence, so that gangs which run the same
/// statements stay in step.
/// It serves kernels that rely on lock-step, and whose gangs cannot be as wide as a GPU's.
void take_turns(llvm::Function& item);

/// A gang's function, cut at its barriers.
struct Regions {
  static constexpr int done = -1;

  llvm::SwitchInst* dispatch = nullptr;  ///< Branches to region n if `resume_point` is n.
  llvm::CallInst* suspend = nullptr;     ///< Ends every region. Its operand is the next region, or `done`.
  llvm::SmallVector<llvm::BasicBlock*> entries;
  unsigned first_yield = 0;  ///< Regions with this number or a higher one follow a yield, not a barrier.
  /// True if all gangs provably run the same sequence of regions, and the regions share few basic blocks.
  bool lockstep = true;
  /// With `lockstep`, the allocas that hold values which are the same in all gangs.
  llvm::SmallVector<llvm::AllocaInst*> shared_values;
};

/// Cuts a gang's function at its barriers and yields into regions, each of which ends by naming the next.
///
///     a; barrier(); b;   =>   region 0: a; suspend(1)      region 1: b; suspend(done)
///
/// A value that is live across a cut is recomputed where that is cheap, and otherwise saved in an alloca. The
/// pass runs after widening, so masks are ordinary values and a barrier may be in divergent code. Needs
/// canonical form.
Regions split_barriers(llvm::Function& gang);

/// Turns a gang's function into one for a whole work-group, which runs the regions for each gang in turn.
///
/// In lockstep, each region gets its own loop over the gangs. Otherwise one loop resumes each gang where it
/// stopped, until all are done. With more than one region, each gang gets its own copy of every alloca.
void loop_over_gangs(llvm::Function& function, const Regions& regions, const Tiling& tiling);

/// If the work-item's function starts with bounds checks on its ids, returns a function with the same
/// parameters that is true if they fail for the whole work-group. Otherwise returns null. Needs canonical
/// form, before widening.
llvm::Function* make_idle_test(llvm::Function& item, const Tiling& tiling);

/// Makes a work-group's function return at once if that test is true. Needs the result of loop_over_gangs.
void skip_idle_groups(llvm::Function& group, llvm::Function& test);

/// Turns atomic operations on local memory into plain ones, since one thread runs the whole work-group. Needs
/// the result of loop_over_gangs.
void relax_local_atomics(llvm::Function& group);

/// Turns a work-group's function into one for a range of work-groups, with x as the innermost dimension.
void loop_over_groups(llvm::Function& function);

struct ScratchLayout {
  uint64_t fixed_bytes = 0;
  uint64_t bytes_per_gang = 0;
};

/// Replaces the function with a KernelEntry of the same name, which reads its arguments and queries from the
/// launch record. All allocas move to scratch memory, because the size of the caller's stack is unknown.
ScratchLayout build_entry(llvm::Function& range, const KernelSignature& signature);

}  // namespace weft

#include "compiler/item/passes.h"
#include "compiler/simt/passes.h"

namespace weft {

using namespace llvm;

namespace {

constexpr StringLiteral simplify =
    "sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(loop-rotate,licm),"
    "simplifycfg";
constexpr StringLiteral unroll_fully =
    "instcombine<no-verify-fixpoint>,loop(indvars,loop-deletion,loop-unroll-full),sroa,early-cse<memssa>,"
    "sccp,"
    "correlated-propagation,instcombine<no-verify-fixpoint>,simplifycfg";
constexpr StringLiteral optimize_memory = "gvn,dse,loop-mssa(licm),adce,simplifycfg";
constexpr StringLiteral unroll_partly =
    "loop-unroll<O3>,sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,loop-mssa(licm),simplifycfg";

}  // namespace

void simplify_for_simt(Function& item, Optimizer& optimizer) { optimizer.run(item, simplify); }

void optimize_for_simt(Function& item, Optimizer& optimizer) {
  hint_unrolling(item, optimizer, /*keeps_barrier_loops=*/false);
  optimizer.run(item, unroll_fully);
  mark_read_only_loads(item);
  optimizer.run(item, optimize_memory);
}

void unroll_for_simt(Function& item, Optimizer& optimizer) {
  choose_unroll_counts(item, optimizer);
  optimizer.run(item, unroll_partly);
  hoist_read_only_loads(item);
}

}  // namespace weft

#include "compiler/cpu/pipeline.h"

#include <llvm/IR/DebugInfo.h>

#include "abi/launch_record.h"
#include "compiler/cpu/analysis/most_instructions.h"
#include "compiler/cpu/groups/passes.h"
#include "compiler/cpu/isa/cpu_target.h"
#include "compiler/cpu/isa/distrust_alignment.h"
#include "compiler/cpu/plan/passes.h"
#include "compiler/cpu/tune/passes.h"
#include "compiler/cpu/widen/passes.h"
#include "compiler/ir/control_flow.h"
#include "compiler/ir/memory_scopes.h"
#include "compiler/item/arguments_worth_knowing.h"
#include "compiler/item/passes.h"
#include "compiler/program/module_flags.h"
#include "support/text.h"

namespace weft {

using namespace llvm;

namespace {

// The pipelines of LLVM's passes. No pass here may duplicate a barrier, or widen an induction variable's type
// before the function is vectorised.
constexpr StringLiteral simplify_item =
    "lower-expect,infer-named-spaces,sroa,instcombine<no-verify-fixpoint>,"
    "simplifycfg<bonus-inst-threshold=4>";
constexpr StringLiteral unroll_item =
    "loop(loop-unroll-full),sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,sccp,dse,adce,"
    "simplifycfg<bonus-inst-threshold=4>,loop-mssa(licm)";
constexpr StringLiteral tidy_gang = "adce,early-cse,simplifycfg<no-speculate-blocks>";
constexpr StringLiteral optimize_group =
    "sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(licm),loop(indvars,loop-"
    "deletion),"
    "instcombine<no-verify-fixpoint>,adce,simplifycfg";

// For functions with thousands of blocks, where the loop passes and SimplifyCFG would take too long.
constexpr StringLiteral optimize_huge_group = "sroa,early-cse,instcombine<no-verify-fixpoint>,adce";

class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(Compilation& compilation)
      : request_(compilation.request),
        module_(compilation.module),
        dumps_(compilation.dumps),
        code_(compilation.code),
        target_(request_.target),
        optimizer_(&target_.machine()),
        debug_(has_flag(module_, debug_flag)),
        optimize_(!has_flag(module_, opt_disable_flag) && !debug_ && request_.effort != Effort::none),
        tune_(optimize_ && request_.effort == Effort::full),
        unit_(request_.target.vector_unit()) {}

  BackendTraits traits() const override {
    const FloatUnit& floats = request_.target.level().floats;
    return {.library = {.has_fma = floats.fma,
                        .has_rounding = floats.rounding,
                        .has_fine_estimates = floats.fine_estimates},
            .supports_debugging = true};
  }

  Optimizer& prepare_for_inlining() override {
    target_.retarget(module_);
    return optimizer_;
  }

  void compile(WorkItem& item) override {
    item_ = std::move(item);
    Function& function = *item_.function;
    optimize_work_item(function);
    const Waiting waiting = yield_in_waiting_loops(function, optimizer_);
    code_.may_wait = waiting != Waiting::never;
    yields_ = note("yields", waiting == Waiting::yields);
    if (optimize_) code_.arguments_worth_knowing = arguments_worth_knowing(function);
    const Tiling tiling = make_gang(function);
    if (request_.wants_remarks) code_.remarks = remarks_.list();
    if (!debug_) StripDebugInfo(module_);
    make_groups(function, tiling);
    make_native_code(function, tiling);
  }

 private:
  /// Records that an optional transformation changed the kernel, for the log. Returns `changed`.
  bool note(const char* transformation, bool changed) {
    if (changed) {
      code_.transformations.emplace_back(transformation);
      dumps_.check(transformation, module_);
    }
    return changed;
  }

  void optimize_work_item(Function& item) {
    flatten_sync_scopes(item);
    distrust_alignment(item);
    if (optimize_) {
      optimizer_.run(item, simplify_item);
      optimizer_.run(item, has_many_loops(item) ? "loop-mssa(licm)" : "loop-mssa(loop-rotate,licm)");
      hint_unrolling(item, optimizer_);
      optimizer_.run(item, unroll_item);
    }
    note("irreducible loops", make_reducible(item));
    if (debug_) item_.variables.mark_addresses(item, !item_.signature.uses_sub_groups);
    place_local_variables(item, arena_margin);
    dumps_.after("optimized", module_);
  }

  struct RequiredWidth {
    unsigned width = 0;  ///< Zero lets the planner choose.
    const char* reason = "which is estimated to be fastest";
    bool lacks_items = false;
  };

  RequiredWidth required_width(Function& item) const {
    if (item_.signature.uses_sub_groups)
      return {request_.specialization.sub_group_size, "which is its sub-group size"};
    if (request_.effort != Effort::full) return {1, "since the compiler failed on its vector code"};
    if (!optimize_) return {1, "since it was built with -g or -cl-opt-disable"};
    if (request_.specialization.checked) return {1, "since it is checked"};
    // The lanes of a gang run in lockstep, so one that waited for another would never stop.
    if (yields_) return {1, "since it has a loop that may wait for other work-items"};
    if (request_.gang_width != 0) return {request_.gang_width, "as WEFT_GANG_WIDTH asks"};

    if (is_written_in_wide_vectors(item, unit_)) return {1, "since its own vector types fill the registers"};
    if (request_.specialization.local_size == std::array{1U, 1U, 1U})
      return {1, "since its groups have one work-item", true};
    return {};
  }

  /// Reduces gathers and scatters: suggests a better lane dimension, and merges accesses into short vectors.
  void improve_accesses(Function& item, const PlanRequest& request) {
    const Specialization& facts = request_.specialization;
    if (!item_.signature.uses_sub_groups && facts.lane_dimension == 0) {
      const bool keeps_groups = !facts.merged_groups && (item_.signature.observes_groups ||
                                                         item_.signature.required_local_size[0] != 0);
      code_.better_lane_dimension = better_lane_dimension(item, request, keeps_groups);
    }
    const Gang typical{.lanes = unit_.bits / 32};
    note("row walks", unroll_row_walks(item, typical, facts.small_buffers, optimizer_));
    note("joined accesses", join_accesses(item, typical, optimizer_));
  }

  void report(const Tiling& tiling, const RequiredWidth& required) {
    const Specialization& facts = request_.specialization;
    const Gang& gang = tiling.gang;
    const std::string shape =
        gang.width() == 1 ? "as scalar code" : weft::concat("in gangs of ", gang.width(), " work-items");
    const std::string rows =
        gang.rows == 1 ? "" : weft::concat(" (", gang.rows, " rows of ", gang.lanes, ")");
    const std::string along =
        facts.lane_dimension == 0 ? "" : weft::concat(" along dimension ", facts.lane_dimension);
    remarks_.add(item_.first_line,
                 weft::concat("'", request_.kernel, "' runs ", shape, rows, along, ", ", required.reason));
  }

  /// Plans a tiling, and turns the function for one work-item into one for a gang.
  Tiling make_gang(Function& item) {
    const RequiredWidth required = required_width(item);
    code_.wants_larger_groups = required.lacks_items && !code_.may_wait;
    if (required.width != 1) scalarize(item, optimizer_);
    canonicalize(item, optimizer_);
    dumps_.check("canonical", module_);
    code_.most_instructions = most_instructions(item, optimizer_);
    const PlanRequest request{unit_, request_.specialization.local_size, required.width,
                              item_.signature.uses_sub_groups};
    if (required.width != 1 && request_.effort == Effort::full) improve_accesses(item, request);
    const Tiling tiling = plan(item, request);
    report(tiling, required);
    if (tiling.gang.width() == 1) {
      if (tune_ && !yields_) note("vectorised loops", vectorize_own_loops(item, optimizer_));
      canonicalize(item, optimizer_);
      dumps_.check("scalar", module_);
      return tiling;
    }

    if (request_.effort == Effort::full && unit_.masked_memory)
      streams_ = note("streaming stores",
                      mark_streaming_stores(item, tiling.gang, request_.specialization, optimizer_));
    map_ids(item, tiling);
    note("interleaved private memory", lay_out_private_memory(item, tiling.gang));
    optimizer_.run(item, "early-cse,dce");
    canonicalize(item, optimizer_);
    if (request_.effort == Effort::full)
      note("versioned guards", version_guards(item, tiling.gang, optimizer_));
    dumps_.after("prepared", module_);

    widen(item, tiling.gang, unit_, remarks_);
    dumps_.after("widened", module_);
    optimizer_.run(item, tidy_gang);
    canonicalize(item, optimizer_);
    dumps_.check("tidied", module_);
    return tiling;
  }

  /// Turns the function for one gang into one for a range of work-groups.
  void make_groups(Function& function, const Tiling& tiling) {
    const Regions regions = split_barriers(function);
    dumps_.after("split", module_);
    loop_over_gangs(function, regions, tiling);
    relax_local_atomics(function);
    loop_over_groups(function);
    dumps_.after("looped", module_);
    if (optimize_)
      optimizer_.run(function, function.size() > huge_block_count ? optimize_huge_group : optimize_group);
    dumps_.check("group optimized", module_);
    if (tune_ && tiling.gang.width() == 1) note("shortened chains", shorten_chains(function));
    if (streams_) fence_streaming_stores(function);
    if (tune_) note("prefetches", prefetch_far_walks(function, request_.specialization, optimizer_));
    if (tiling.gang.width() > 1) promote_masks(function, unit_);
    dumps_.check("masks promoted", module_);
  }

  void make_native_code(Function& range, const Tiling& tiling) {
    code_.entry = range.getName();
    const ScratchLayout scratch = build_entry(range, item_.signature);
    if (debug_) item_.variables.describe(*module_.getFunction(code_.entry));
    dumps_.after("final", module_);
    verify(module_, "final");

    std::string assembly;
    CpuTarget::Output output =
        target_.emit(module_, optimize_, dumps_.wanted() || request_.wants_assembly ? &assembly : nullptr);
    dumps_.write(".s", assembly);
    if (request_.wants_assembly) code_.assembly = std::move(assembly);
    code_.library = std::move(output.library);
    code_.has_debug_info = debug_;
    code_.gang_width = tiling.gang.width();
    code_.stack_bytes = output.stack_bytes;
    code_.scratch_fixed_bytes = scratch.fixed_bytes;
    code_.scratch_bytes_per_gang = scratch.bytes_per_gang;
  }

  const GenerateRequest& request_;
  Module& module_;
  Dumps& dumps_;
  NativeCode& code_;
  CpuTarget target_;
  Optimizer optimizer_;
  bool debug_;
  bool optimize_;
  bool tune_;  ///< Whether to run the passes beyond LLVM's scalar optimisations.
  VectorUnit unit_;
  WorkItem item_;
  bool yields_ = false;
  bool streams_ = false;
  Remarks remarks_;
};

}  // namespace

std::unique_ptr<Backend> create_cpu_backend(Compilation& compilation) {
  return std::make_unique<CpuBackend>(compilation);
}

}  // namespace weft

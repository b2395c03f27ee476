#include "compiler/cpu/pipeline.h"

#include <llvm/IR/DebugInfo.h>

#include "abi/launch_record.h"
#include "compiler/cpu/analysis/most_instructions.h"
#include "compiler/cpu/analysis/serial_region.h"
#include "compiler/cpu/choices.h"
#include "compiler/cpu/groups/passes.h"
#include "compiler/cpu/isa/cpu_target.h"
#include "compiler/cpu/isa/distrust_alignment.h"
#include "compiler/cpu/plan/passes.h"
#include "compiler/cpu/tile/passes.h"
#include "compiler/cpu/tune/passes.h"
#include "compiler/cpu/widen/passes.h"
#include "compiler/ir/control_flow.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/lockstep.h"
#include "compiler/ir/memory_scopes.h"
#include "compiler/ir/subroutine.h"
#include "compiler/item/arguments_worth_knowing.h"
#include "compiler/item/passes.h"
#include "compiler/program/module_flags.h"
#include "support/text.h"

namespace weft {

using namespace llvm;

namespace {

constexpr StringLiteral tidy_gang = "adce,early-cse,simplifycfg<no-speculate-blocks>";
constexpr StringLiteral optimize_group =
    "sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(licm),loop(indvars,loop-"
    "deletion),"
    "instcombine<no-verify-fixpoint>,adce,simplifycfg";

// For functions with thousands of blocks, where the loop passes and SimplifyCFG would take too long.
constexpr StringLiteral optimize_huge_group = "sroa,early-cse,instcombine<no-verify-fixpoint>,adce";

bool has_many_gangs(const Tiling& tiling) {
  const auto [x, y, z] = tiling.local_size;
  return x == 0 || x * y * z >= 4 * tiling.gang.width();
}

class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(Compilation& compilation)
      : Backend(compilation),
        target_(request_.target),
        optimizer_(&target_.machine()),
        debug_(has_flag(module_, debug_flag)),
        optimize_(!has_flag(module_, opt_disable_flag) && !debug_ && request_.effort != Effort::none),
        tune_(optimize_ && request_.effort == Effort::full && !request_.specialization.checked),
        unit_(request_.target.vector_unit()) {
    if (!request_.tuning.uses_gathers) unit_.gathers = unit_.scatters = false;
  }

  BackendTraits traits() const override {
    const FloatUnit& floats = request_.target.level().floats;
    return {.library = {.has_fma = floats.fma,
                        .has_rounding = floats.rounding,
                        .has_fine_estimates = floats.fine_estimates},
            .supports_debugging = true,
            .keeps_calls = tune_};
  }

  Optimizer& prepare_for_inlining() override {
    target_.retarget(module_);
    return optimizer_;
  }

  void compile(WorkItem& item) override {
    item_ = std::move(item);
    Function& function = *item_.function;
    optimize_work_item(function);
    const RequiredWidth required = order_work_items(function);
    if (optimize_) code_.arguments_worth_knowing = arguments_worth_knowing(function);
    if (required.is_open) for_each(module_, fix_float_semantics);
    if (required.width != 1) scalarize(function, optimizer_);
    canonicalize(function, optimizer_);
    dumps_.check("canonical", module_);
    code_.advice = advise(required);
    if (code_.advice.first_shared_with(request_.specialization.permitted)) return;

    code_.most_instructions = most_instructions(function, optimizer_);
    if (tune_ && request_.tuning.combines_atomics)
      combines_ = note("combined atomics", mark_deferrable_atomics(function, request_.specialization));
    const Tiling tiling = choose_tiling(function, required);
    if (required.is_open && request_.tuning == Tuning{}) list_rivals(function, tiling.gang);
    report(tiling, required);
    if (tune_ && has_many_gangs(tiling)) idle_test_ = make_idle_test(function, tiling);
    tiling.gang.width() == 1 ? keep_scalar(function) : make_gang(function, tiling);
    if (request_.wants_remarks) code_.remarks = remarks_.list();
    if (!debug_) StripDebugInfo(module_);
    make_groups(function, tiling);
    make_native_code(function, tiling);
  }

 private:
  void optimize_work_item(Function& item) {
    flatten_sync_scopes(item);
    for_each(module_, distrust_alignment);
    note("subroutines", !subroutines_in(module_).empty());
    if (optimize_) simplify_item(item, optimizer_);
    note("irreducible loops", make_reducible(item));
    needs_lockstep_ = note("lock-step", item_.signature.cooperates && relies_on_lockstep(item));
    if (debug_) item_.variables.mark_addresses(item, !item_.signature.uses_sub_groups && !needs_lockstep_);
    place_local_variables(item, arena_margin);
    dumps_.after("optimized", module_);
  }

  /// Provides for work-items that wait for each other, or that expect to run in lock-step.
  RequiredWidth order_work_items(Function& item) {
    const Waiting waiting = yield_in_waiting_loops(item, optimizer_);
    code_.may_wait = waiting != Waiting::never;
    yields_ = note("yields", waiting == Waiting::yields);
    const RequiredWidth required =
        required_width(request_, item_, unit_, {optimize_, yields_, needs_lockstep_});
    const uint32_t promised = item_.signature.required_sub_group_size;
    const bool is_too_narrow = !required.is_linear || (item_.signature.uses_sub_groups && promised == 0);
    if (note("turns", needs_lockstep_ && is_too_narrow)) {
      take_turns(item);
      yields_ = true;
    }
    return required;
  }

  PlanRequest plan_request(const RequiredWidth& required) const {
    return {unit_, request_.specialization.local_size, required.width, required.is_linear};
  }

  Rearrangements advise(const RequiredWidth& required) {
    const Specialization& facts = request_.specialization;
    if (required.width != 1 && request_.tuning == Tuning{} && tune_ && !required.is_linear &&
        facts.tile == Tile::none)
      return advise_arrangement(item_, facts, plan_request(required), code_.may_wait, optimizer_);
    Rearrangements advice;
    advice.add(Rearrangement::merge_groups, required.lacks_items && !code_.may_wait);
    return advice;
  }

  /// Chooses the gang, after the rewrites that affect that choice.
  Tiling choose_tiling(Function& item, const RequiredWidth& required) {
    const Specialization& facts = request_.specialization;
    if (required.width == 1 || request_.effort != Effort::full) return plan(item, plan_request(required));

    std::optional<Gang> register_tile;
    if (facts.tile == Tile::tall && required.width == 0 && request_.tuning.cuts_loops)
      register_tile = choose_register_tile(item, facts, unit_, optimizer_);
    if (facts.tile != Tile::none && request_.tuning.cuts_loops)
      tiled_ = note(facts.tile == Tile::tall ? "packed panels" : "loop strips",
                    tile_loops(item, facts, optimizer_));
    if (register_tile) return {*register_tile, facts.local_size};

    if (!required.is_linear) note("serial retry loops", serialize_retry_loops(item, optimizer_));
    const Gang typical{.lanes = unit_.bits / 32};
    note("row walks", unroll_row_walks(item, typical, facts.small_buffers, optimizer_));
    note("joined accesses", join_accesses(item, typical, optimizer_));
    return request_.tuning.lanes != 0 ? tiling_for(request_.tuning, plan_request(required))
                                      : plan(item, plan_request(required));
  }

  void list_rivals(Function& item, const Gang& chosen) {
    if (!tiled_ || request_.specialization.tile == Tile::wide)
      code_.rivals = find_rivals(item, plan_request({}), chosen);
    // Strips and panels pay only if the loops are long, which the compiler seldom knows.
    if (tiled_) code_.rivals.push_back({{.cuts_loops = false}});
    if (combines_) code_.rivals.push_back({{.combines_atomics = false}});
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

  void keep_scalar(Function& item) {
    inline_serial_regions(item);
    if (tune_ && !yields_) note("vectorised loops", vectorize_own_loops(item, optimizer_));
    canonicalize(item, optimizer_);
    dumps_.check("scalar", module_);
  }

  /// Turns the function for one work-item into one for a gang.
  void make_gang(Function& item, const Tiling& tiling) {
    if (request_.effort == Effort::full && unit_.streaming_stores)
      streams_ = note("streaming stores",
                      mark_streaming_stores(item, tiling.gang, request_.specialization, optimizer_));
    map_ids(item, tiling);
    note("interleaved private memory", lay_out_private_memory(item, tiling.gang));
    optimizer_.run(item, "early-cse,dce");
    canonicalize(item, optimizer_);
    if (request_.effort == Effort::full)
      note("versioned guards", version_guards(item, tiling.gang, optimizer_));
    dumps_.after("prepared", module_);

    widen_subroutines({.lanes = tiling.gang.width()});
    widen(item, tiling.gang, unit_, remarks_);
    dumps_.after("widened", module_);
    inline_serial_regions(item);
    optimizer_.run(item, tidy_gang);
    canonicalize(item, optimizer_);
    dumps_.check("tidied", module_);
  }

  void widen_subroutines(const Gang& gang) {
    SmallVector<Function*> framed;
    for (Function* subroutine : subroutines_in(module_))
      framed.push_back(&frame_subroutine(*subroutine, gang.width()));
    for (Function* function : framed) {
      optimizer_.run(*function, "instsimplify");  // Takes the result's struct apart.
      scalarize(*function, optimizer_);
      canonicalize(*function, optimizer_);
      lay_out_private_memory(*function, gang);
      canonicalize(*function, optimizer_);
      widen(*function, gang, unit_, remarks_);
      optimizer_.run(*function, optimize_huge_group);
      promote_masks(*function, unit_);
    }
  }

  /// Turns the function for one gang into one for a range of work-groups.
  void make_groups(Function& function, const Tiling& tiling) {
    const Regions regions = split_barriers(function);
    dumps_.after("split", module_);
    loop_over_gangs(function, regions, tiling);
    if (note("skipped groups", idle_test_ != nullptr)) skip_idle_groups(function, *idle_test_);
    relax_local_atomics(function);
    loop_over_groups(function);
    if (combines_) combine_atomics(function);
    dumps_.after("looped", module_);
    if (optimize_)
      optimizer_.run(function, function.size() > huge_block_count ? optimize_huge_group : optimize_group);
    dumps_.check("group optimized", module_);
    if (tune_ && tiling.gang.width() == 1) note("shortened chains", shorten_chains(function));
    if (streams_) fence_streaming_stores(function);
    if (tune_ && !tiled_)
      note("prefetches", prefetch_far_walks(function, request_.specialization, optimizer_));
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
    // Without the instruction, the library's fma splits its operands into parts that may be subnormal.
    code_.flushes_denormals = has_flag(module_, flush_denormals_flag) && request_.target.level().floats.fma;
    code_.gang_width = tiling.gang.width();
    code_.stack_bytes = output.stack_bytes;
    code_.scratch_fixed_bytes = scratch.fixed_bytes;
    code_.scratch_bytes_per_gang = scratch.bytes_per_gang;
  }

  CpuTarget target_;
  Optimizer optimizer_;
  bool debug_;
  bool optimize_;
  bool tune_;  ///< Whether to run the passes beyond LLVM's scalar optimisations.
  VectorUnit unit_;
  WorkItem item_;
  Function* idle_test_ = nullptr;
  bool needs_lockstep_ = false;
  bool yields_ = false;
  bool tiled_ = false;
  bool combines_ = false;
  bool streams_ = false;
  Remarks remarks_;
};

}  // namespace

std::unique_ptr<Backend> create_cpu_backend(Compilation& compilation) {
  return std::make_unique<CpuBackend>(compilation);
}

}  // namespace weft

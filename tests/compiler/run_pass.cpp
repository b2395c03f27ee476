// Runs the compiler's passes on LLVM assembly, for the FileCheck tests beside this file.
//
//     run_pass FILE.ll [OPTION...] PASS...
//
// Each pass runs on every function whose name does not start with an underscore.
#include <CLI/CLI.hpp>
#include <llvm/AsmParser/Parser.h>
#include <llvm/Support/SourceMgr.h>

#include "compiler/cpu/analysis/divergence.h"
#include "compiler/cpu/groups/passes.h"
#include "compiler/cpu/isa/distrust_alignment.h"
#include "compiler/cpu/isa/estimates.h"
#include "compiler/cpu/isa/scalable.h"
#include "compiler/cpu/plan/passes.h"
#include "compiler/cpu/tune/passes.h"
#include "compiler/cpu/widen/passes.h"
#include "compiler/ir/control_flow.h"
#include "compiler/ir/dumps.h"
#include "compiler/ir/estimates.h"
#include "compiler/ir/memory_scopes.h"
#include "compiler/item/arguments_worth_knowing.h"
#include "compiler/item/passes.h"
#include "compiler/nvptx/passes.h"
#include "compiler/program/signature.h"
#include "compiler/simt/passes.h"
#include "compiler/vulkan/emit/structurize.h"
#include "compiler/vulkan/lower/passes.h"

namespace {

using namespace weft;
using llvm::Function;
using llvm::outs;

struct Options {
  Tiling tiling{.gang = {.lanes = 4}};
  Specialization specialization;
  VectorUnit unit{.bits = 256, .masked_memory = true, .gathers = true};
  bool sub_groups = false;
};

void print_shape(const Shape& shape) {
  constexpr std::array certainties{"", " if all active", " unless wrapping", " guessed"};
  if (shape.varying || shape.uniform())
    outs() << (shape.varying ? "varying" : "uniform");
  else
    outs() << "stride " << shape.stride << (shape.per_row ? " per row" : "")
           << certainties[static_cast<size_t>(shape.certainty)];
}

void print_divergence(Function& function, const Gang& gang) {
  const Divergence divergence = Divergence::within_gang(function, gang);
  outs() << "; divergence of " << function.getName() << "\n";
  for (unsigned index = 0; index < divergence.order().size(); ++index) {
    outs() << "; block " << divergence.order().block(index)->getName()
           << (divergence.guarded(index) ? " guarded" : "") << ", waiting:";
    for (const unsigned later : divergence.waiting(index))
      outs() << " " << divergence.order().block(later)->getName();
    outs() << ".\n";
    for (const llvm::Instruction& instruction : *divergence.order().block(index)) {
      if (!instruction.hasName()) continue;
      outs() << "; " << instruction.getName() << ": ";
      print_shape(divergence.shape(&instruction));
      outs() << ".\n";
    }
  }
}

void print_plan(Function& function, const Options& options) {
  const Tiling tiling = plan(function, {.unit = options.unit,
                                        .local_size = options.tiling.local_size,
                                        .width = options.specialization.sub_group_size,
                                        .is_linear = options.sub_groups});
  outs() << "; plan of " << function.getName() << ": " << tiling.gang.lanes << "x" << tiling.gang.rows
         << (tiling.flat ? " flat" : "")
         << (is_written_in_wide_vectors(function, options.unit) ? " wide" : "") << ".\n";
  const PlanRequest request{.unit = options.unit, .local_size = options.tiling.local_size};
  if (const unsigned dimension = better_lane_dimension(function, request, true))
    outs() << "; " << function.getName() << " is better along " << dimension << ".\n";
}

void print_arguments_worth_knowing(Function& function) {
  outs() << "; worth knowing in " << function.getName() << ":";
  for (const uint32_t index : arguments_worth_knowing(function))
    outs() << " " << function.getArg(index)->getName();
  outs() << ".\n";
}

void split_and_print(Function& function) {
  const bool lockstep = split_barriers(function).lockstep;
  outs() << "; " << function.getName() << (lockstep ? " runs" : " does not run") << " in lockstep\n";
}

void build_entry_and_print(Function& function) {
  const ScratchLayout layout = build_entry(function, describe_kernel(function));
  outs() << "; scratch: " << layout.fixed_bytes << " + " << layout.bytes_per_gang << " per gang\n";
}

void structurize_and_print(Function& function, Optimizer& optimizer) {
  const vulkan::Constructs constructs = vulkan::structurize(function, optimizer);
  outs() << "; constructs of " << function.getName() << "\n";
  for (const llvm::BasicBlock& block : function) {
    if (const vulkan::Construct construct = constructs.lookup(&block); construct.merge)
      outs() << "; " << (construct.latch ? "loop " : "selection ") << block.getName() << " merges at "
             << construct.merge->getName() << ".\n";
  }
}

std::map<std::string, std::function<void(Function&)>> passes(const Options& o, Optimizer& optimizer) {
  return {
      {"guard_divisions", guard_divisions},
      {"isolate_kernel", [&](Function& f) { isolate_kernel(f, o.specialization); }},
      {"inline_calls",
       [&](Function& f) {
         inline_calls(f, {.library = {.has_fma = true}, .keeps_calls = true}, o.specialization.sub_group_size,
                      optimizer);
       }},
      {"record_scopes", record_scopes},
      {"flatten_sync_scopes", flatten_sync_scopes},
      {"specialize_queries", [&](Function& f) { specialize_queries(f, o.specialization); }},
      {"hint_unrolling", [&](Function& f) { hint_unrolling(f, optimizer); }},
      {"vectorize_own_loops", [&](Function& f) { vectorize_own_loops(f, optimizer); }},
      {"arguments_worth_knowing", print_arguments_worth_knowing},
      {"yield_in_waiting_loops", [&](Function& f) { yield_in_waiting_loops(f, optimizer); }},
      {"make_reducible", make_reducible},
      {"freeze_conversions", freeze_conversions},
      {"place_local_variables", [](Function& f) { place_local_variables(f, 4096); }},
      {"canonicalize", [&](Function& f) { canonicalize(f, optimizer); }},
      {"scalarize", [&](Function& f) { scalarize(f, optimizer); }},
      {"divergence", [&](Function& f) { print_divergence(f, o.tiling.gang); }},
      {"unroll_row_walks",
       [&](Function& f) { unroll_row_walks(f, o.tiling.gang, o.specialization.small_buffers, optimizer); }},
      {"join_accesses", [&](Function& f) { join_accesses(f, o.tiling.gang, optimizer); }},
      {"mark_streaming_stores",
       [&](Function& f) { mark_streaming_stores(f, o.tiling.gang, o.specialization, optimizer); }},
      {"prefetch_far_walks", [&](Function& f) { prefetch_far_walks(f, o.specialization, optimizer); }},
      {"shorten_chains", shorten_chains},
      {"plan", [&](Function& f) { print_plan(f, o); }},
      {"map_ids", [&](Function& f) { map_ids(f, o.tiling); }},
      {"lay_out_private_memory", [&](Function& f) { lay_out_private_memory(f, o.tiling.gang); }},
      {"version_guards", [&](Function& f) { version_guards(f, o.tiling.gang, optimizer); }},
      {"widen",
       [&](Function& f) {
         Remarks unread;
         widen(f, o.tiling.gang, o.unit, unread);
       }},
      {"split_barriers", split_and_print},
      {"loop_over_gangs", [&](Function& f) { loop_over_gangs(f, split_barriers(f), o.tiling); }},
      {"distrust_alignment", distrust_alignment},
      {"split_masked_accesses", split_masked_accesses},
      {"lengthen_shuffles", lengthen_shuffles},
      {"read_timer_for_cycles", read_timer_for_cycles},
      {"relax_local_atomics", relax_local_atomics},
      {"loop_over_groups", loop_over_groups},
      {"promote_masks", [&](Function& f) { promote_masks(f, o.unit); }},
      {"lower_estimates",
       [&](Function& f) {
         lower_x86_estimates(f, {.vectors = o.unit});
         lower_estimates_exactly(f);
       }},
      {"build_entry", build_entry_and_print},
      {"use_hardware_maths", [](Function& f) { use_hardware_maths(*f.getParent()); }},
      {"renumber_address_spaces",
       [](Function& f) { renumber_address_spaces(f, {global_space, private_space}); }},
      {"expand_id_queries",
       [&](Function& f) {
         expand_id_queries(f, o.specialization.small_ids, o.specialization.sub_group_size);
       }},
      {"mark_read_only_loads", mark_read_only_loads},
      {"hoist_read_only_loads", hoist_read_only_loads},
      {"fuse_groups",
       [&](Function& f) { fuse_groups(f, {2, {true, true, true}, 384}, {.local_bytes = 128}, optimizer); }},
      {"lower_nvptx_atomics", [](Function& f) { lower_nvptx_atomics(f, 90); }},
      {"extract_index_bytes", extract_index_bytes},
      {"lower_nvptx_division", lower_nvptx_division},
      {"extend_waiting_loops", [&](Function& f) { extend_waiting_loops(f, optimizer); }},
      {"spell_out_mixed_strides", spell_out_mixed_strides},
      {"emulate_lockstep", [&](Function& f) { vulkan::emulate_lockstep(f, optimizer); }},
      {"split_values", [](Function& f) { vulkan::split_values(f, {}); }},
      {"structurize", [&](Function& f) { structurize_and_print(f, optimizer); }},
      {"tidy", [&](Function& f) { optimizer.run(f, "adce,early-cse"); }},
  };
}

}  // namespace

int main(int argc, char** argv) try {
  std::string path;
  std::vector<std::string> names;
  std::vector<std::pair<uint32_t, uint64_t>> known;
  Options options;
  Specialization& facts = options.specialization;
  CLI::App app;
  app.add_option("file", path)->required();
  app.add_option("passes", names)->required();
  app.add_option("--lanes", options.tiling.gang.lanes);
  app.add_option("--rows", options.tiling.gang.rows);
  app.add_flag("--flat", options.tiling.flat);
  app.add_option("--local", facts.local_size)->delimiter('x');
  app.add_flag("--plain-launch", facts.small_ids);
  app.add_option("--sub-group-size", facts.sub_group_size);
  app.add_option("--disjoint", facts.disjoint_arguments)->allow_extra_args(false);
  app.add_option("--large", facts.large_arguments)->allow_extra_args(false);
  app.add_flag("--small-buffers", facts.small_buffers);
  app.add_option("--known", known)->delimiter(':')->allow_extra_args(false);
  app.add_flag_callback("--mask-registers", [&] {
    options.unit.mask_registers = options.unit.masked_bytes = options.unit.scatters = true;
  });
  CLI11_PARSE(app, argc, argv);
  facts.uniform_groups = facts.zero_offset = facts.small_ids;
  facts.exceeds_cache = !facts.large_arguments.empty();
  options.tiling.local_size = facts.local_size;
  options.sub_groups = facts.sub_group_size != 0;
  for (const auto& [index, bits] : known) facts.known_arguments.push_back({index, bits});

  llvm::LLVMContext context;
  llvm::SMDiagnostic failure;
  const std::unique_ptr<llvm::Module> module = llvm::parseAssemblyFile(path, failure, context);
  if (!module) {
    failure.print("run_pass", llvm::errs());
    return 1;
  }
  Optimizer optimizer(nullptr);
  for (const std::string& name : names) {
    std::vector<Function*> functions;
    for (Function& function : *module)
      if (!function.isDeclaration() && !function.getName().starts_with("_")) functions.push_back(&function);
    for (Function* function : functions) passes(options, optimizer).at(name)(*function);
    verify(*module, name);
  }
  outs() << *module;
} catch (const std::exception& error) {
  llvm::errs() << error.what() << "\n";
  return 1;
}

#include "compiler/nvptx/pipeline.h"

#include "compiler/ir/estimates.h"
#include "compiler/ir/memory_scopes.h"
#include "compiler/item/arguments_worth_knowing.h"
#include "compiler/nvptx/nvptx_target.h"
#include "compiler/nvptx/passes.h"
#include "compiler/program/module_flags.h"
#include "compiler/simt/passes.h"
#include "target/nvptx.h"

namespace weft {

using namespace llvm;

namespace {

class NvptxBackend final : public Backend {
 public:
  explicit NvptxBackend(Compilation& compilation)
      : Backend(compilation),
        target_(request_.target),
        optimizer_(&target_.machine(), nvptx_generic_space),
        optimize_(!has_flag(module_, opt_disable_flag) && request_.effort == Effort::full) {}

  BackendTraits traits() const override {
    return {.library = {.has_fma = true,
                        .has_rounding = true,
                        .atomic_add_flushes_subnormals = true,
                        .has_relaxed_legacy_exchanges = true,
                        .has_independent_lanes = true,
                        .scans_by_sub_groups = true,
                        .has_aligned_pixels = true,
                        .has_textures = true},
            .fixed_sub_group_size = nvptx::warp_size};
  }

  void replace_builtins() override {
    for_each(module_, adapt_inline_ptx);
    use_hardware_maths(module_);
  }

  Optimizer& prepare_for_inlining() override { return spir_optimizer_; }

  Function& adapt_inlined(Function& portable) override {
    spir_optimizer_.run(portable, "infer-named-spaces");
    Function& item =
        renumber_address_spaces(portable, {.constant = global_space, .generic = nvptx_generic_space});
    target_.retarget(module_);
    expand_id_queries(item, request_.specialization.small_ids, nvptx::warp_size);
    lower_address_space_tests(item);
    return item;
  }

  void compile(WorkItem& work_item) override {
    Function& item = *work_item.function;
    flatten_sync_scopes(item);
    if (optimize_) {
      simplify_for_simt(item, optimizer_);
      code_.arguments_worth_knowing = arguments_worth_knowing(item);
    }
    if (optimize_ && request_.specialization.fusion.most > 1) fuse(item, work_item.signature);
    note("extended waits", extend_waiting_loops(item, optimizer_));
    lower_nvptx_primitives(item);
    dumps_.check("simplified", module_);
    if (optimize_) {
      optimize_for_simt(item, optimizer_);
      unroll_for_simt(item, optimizer_);
      dumps_.after("optimized", module_);
    }
    emit(make_kernel(item, work_item.signature));
  }

 private:
  void fuse(Function& item, const KernelSignature& signature) {
    optimize_for_simt(item, optimizer_);
    code_.fusion = fuse_groups(item, request_.specialization.fusion, signature, optimizer_);
    note("fused groups", code_.fusion.count > 1);
    dumps_.after("fused", module_);
  }

  Function& make_kernel(Function& item, const KernelSignature& signature) {
    code_.filtered_images = lower_texture_reads(item, signature);
    GlobalVariable& shared_memory = place_in_shared_memory(item);
    if (optimize_) optimizer_.run(item, "infer-alignment");
    lower_nvptx_atomics(item, target_.architecture());
    for_each(module_, lower_estimates_exactly);
    lower_nvptx_division(item);
    dumps_.check("lowered", module_);
    Function& entry = build_nvptx_entry(item, signature, shared_memory);
    if (optimize_) {
      optimizer_.run(entry, "early-cse,instcombine<no-verify-fixpoint>");
      note("byte lookups", extract_index_bytes(entry));
    }
    note("mixed strides", spell_out_mixed_strides(entry));

    const auto [x, y, z] = request_.specialization.local_size;
    target_.make_kernel(entry, x != 0 ? x * y * z : nvptx::work_group_size);
    dumps_.after("final", module_);
    verify(module_, "final");
    return entry;
  }

  void emit(const Function& entry) {
    code_.entry = entry.getName();
    code_.library = protect_narrow_stores(target_.emit(module_, optimize_));
    code_.gang_width = nvptx::warp_size;
    dumps_.write(".s", text_of(code_.library));
    if (request_.wants_assembly) code_.assembly = text_of(code_.library);
  }

  NvptxTarget target_;
  Optimizer spir_optimizer_{nullptr};  ///< For the module while it still has SPIR's address spaces.
  Optimizer optimizer_;
  bool optimize_;
};

}  // namespace

std::unique_ptr<Backend> create_nvptx_backend(Compilation& compilation) {
  return std::make_unique<NvptxBackend>(compilation);
}

}  // namespace weft

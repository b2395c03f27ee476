#include "compiler/vulkan/pipeline.h"

#include "compiler/builtins/library.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/memory_scopes.h"
#include "compiler/ir/primitives.h"
#include "compiler/item/arguments_worth_knowing.h"
#include "compiler/item/passes.h"
#include "compiler/program/module_flags.h"
#include "compiler/simt/passes.h"
#include "compiler/vulkan/emit/emit.h"
#include "protocol/wire.h"

namespace weft {

using namespace llvm;
using namespace vulkan;

namespace {

/// Added to SPIR's data layout. Offsets into private and local memory have 32 bits, and so has the GPU's
/// arithmetic.
constexpr StringLiteral gpu_layout = "-p:64:64:64:32-p1:64:64-p2:64:64-p3:64:64:64:32-p4:64:64-n32";

constexpr StringLiteral tidy = "sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg";

class VulkanBackend final : public Backend {
 public:
  explicit VulkanBackend(Compilation& compilation)
      : Backend(compilation),
        gpu_(Traits::of(request_.target)),
        spir_layout_(module_.getDataLayoutStr()),
        optimize_(!has_flag(module_, opt_disable_flag) && request_.effort == Effort::full) {}

  BackendTraits traits() const override {
    return {.library = {.has_fma = gpu_.fma,
                        .lacks_doubles = !gpu_.doubles,
                        .has_rounding = !gpu_.misrounds_doubles,
                        .atomic_add_flushes_subnormals = gpu_.float_denormal_mode,
                        .has_relaxed_legacy_exchanges = true,
                        .has_independent_lanes = !gpu_.flattens_branches,
                        .scans_by_sub_groups = gpu_.sub_group_size > 1,
                        .has_aligned_pixels = true},
            .fixed_sub_group_size = gpu_.sub_group_size,
            .has_long_atomics = gpu_.long_atomics};
  }

  void replace_builtins() override {
    use_glsl_maths(module_);
    if (!gpu_.float_denormal_mode) flush_maths_arguments(module_, gpu_);
  }

  Optimizer& prepare_for_inlining() override { return optimizer_; }

  Function& adapt_inlined(Function& item) override {
    module_.setDataLayout(spir_layout_ + gpu_layout.str());
    if (!gpu_.float_denormal_mode) item.addFnAttr("denormal-fp-math-f32", "dynamic,dynamic");
    optimizer_.run(item, "infer-named-spaces");
    expand_id_queries(item, request_.specialization.small_ids, gpu_.sub_group_size);
    test_tags(item);
    return item;
  }

  void compile(WorkItem& work_item) override {
    Function& item = *work_item.function;
    optimize(item, work_item.signature);
    dumps_.after("optimized", module_);
    Function& entry = make_entry(item, work_item.signature);
    dumps_.after("entry", module_);
    const Memory memory = lower(entry);
    dumps_.after("lowered", module_);
    const Constructs constructs = structurize(entry, optimizer_);
    if (gpu_.flattens_branches) mask_idle_accesses(entry, constructs);
    dumps_.after("structured", module_);

    describe_launches(work_item.signature);
    std::string assembly;
    shader_.private_bytes = memory.private_bytes;
    emit_spirv(entry, constructs, memory, gpu_, shader_,
               request_.wants_assembly || dumps_.wanted() ? &assembly : nullptr);
    dumps_.write(".s", assembly);
    if (request_.wants_assembly) code_.assembly = std::move(assembly);
    code_.entry = entry.getName();
    code_.library = encode(shader_);
    code_.gang_width = gpu_.sub_group_size;
  }

 private:
  void optimize(Function& item, const KernelSignature& signature) {
    const auto [x, y, z] = request_.specialization.local_size;
    const bool emulates_lockstep = signature.cooperates && must_emulate_lockstep(item, gpu_, x * y * z);
    flatten_sync_scopes(item);
    if (optimize_) {
      simplify_for_simt(item, optimizer_);
      optimizer_.run(item, "infer-named-spaces");
      code_.arguments_worth_knowing = arguments_worth_knowing(item);
    }
    if (optimize_ && !emulates_lockstep && request_.specialization.fusion.most > 1) {
      optimize_for_simt(item, optimizer_);
      code_.fusion = fuse_groups(item, request_.specialization.fusion, signature, optimizer_);
      note("fused groups", code_.fusion.count > 1);
    }
    shader_.has_flat_groups = gpu_.sub_group_size > 1 && observes_sub_groups(item);
    shader_.has_spare_invocations =
        note("spare invocations", x == 0 && !signature.cooperates && !observes_sub_groups(item) &&
                                      calls_to(item, Primitive::barrier).empty());
    lower_id_queries(item, shader_, gpu_.sub_group_size);
    if (shader_.has_spare_invocations) dismiss_spare_invocations(item);
    if (optimize_) {
      optimize_for_simt(item, optimizer_);
      unroll_for_simt(item, optimizer_);
    }
    inline_remaining_calls(item);
    if (optimize_) optimizer_.run(item, "infer-named-spaces,infer-alignment");
    note("extended waits", extend_waiting_loops(item, optimizer_));
    // See __weft_group_scratch in kernel/include/primitives.h.
    if (!calls_to(item, Primitive::group_scratch).empty())
      scratch_bytes_ = 8 * (work_group_size / gpu_.sub_group_size) + (gpu_.sub_group_size > 1 ? 0 : 64);
    if (note("emulated lock-step", emulates_lockstep)) {
      emulate_lockstep(item, optimizer_);
      scratch_bytes_ += lockstep_scratch_bytes;
    }
    lower_collectives(item, gpu_);
  }

  Function& make_entry(Function& item, const KernelSignature& signature) {
    Function& entry = build_entry(item, signature, scratch_bytes_, shader_);
    optimizer_.run(entry, "sroa");
    expand_memory_intrinsics(entry);
    if (optimize_) {
      optimizer_.run(entry, "sroa,infer-alignment");
      note("mixed strides", spell_out_mixed_strides(entry));
      optimizer_.run(entry, "load-store-vectorizer");
    }
    read_inputs_by_word(entry);
    if (optimize_) optimizer_.run(entry, tidy);
    // InstCombine must not run after this, since it would bring operations on halves back.
    emulate_arithmetic(entry, gpu_);
    link_emulation(entry);
    expand_memory_intrinsics(entry);
    assign_push_constants(entry, shader_);
    return entry;
  }

  void describe_launches(const KernelSignature& signature) {
    if (is_contained(map_range(signature.arguments, std::mem_fn(&KernelArgument::kind)),
                     ArgumentKind::local_pointer))
      return;
    shader_.local_size = request_.specialization.local_size;
    shader_.local_bytes = code_.fusion.count * alignTo(signature.local_bytes, memory_alignment);
  }

  void link_emulation(Function& entry) {
    module_.setDataLayout(spir_layout_);
    link_builtins(module_);
    module_.setDataLayout(spir_layout_ + gpu_layout.str());
    inline_calls(entry, traits(), gpu_.sub_group_size, optimizer_);
  }

  /// A shader has no calls, so even the library's RARE functions are inlined, once they cannot mislead the
  /// unroller.
  static void inline_remaining_calls(Function& item) {
    for (SmallVector<CallBase*> calls = find_all<CallBase>(item); !calls.empty();) {
      if (CallBase* call = calls.pop_back_val(); defined_callee(*call))
        append_range(calls, inline_call(*call));
    }
    keep_only(item);
  }

  Memory lower(Function& entry) {
    if (optimize_) optimizer_.run(entry, "separate-const-offset-from-gep<lower-gep>,early-cse");
    resolve_generic_accesses(entry);
    expand_atomics(entry, gpu_);
    expand_wide_arithmetic(entry);
    expand_intrinsics(entry);
    split_values(entry, gpu_);
    note("disguised products", disguise_wrapping_products(entry));
    dumps_.check("split", module_);
    Memory memory = lower_pointers(entry, gpu_);
    optimizer_.run(entry, optimize_ ? "early-cse,adce" : "adce");
    keep_pointers_at_accesses(entry);
    return memory;
  }

  Traits gpu_;
  std::string spir_layout_;
  Optimizer optimizer_{nullptr};
  bool optimize_;
  uint64_t scratch_bytes_ = 0;
  Shader shader_;
};

}  // namespace

std::unique_ptr<Backend> create_vulkan_backend(Compilation& compilation) {
  return std::make_unique<VulkanBackend>(compilation);
}

}  // namespace weft

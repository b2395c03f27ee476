#include "compiler/nvptx/pipeline.h"

#include "compiler/builtins/library.h"
#include "compiler/cpu/isa/estimates.h"
#include "compiler/ir/dumps.h"
#include "compiler/ir/error.h"
#include "compiler/item/arguments_worth_knowing.h"
#include "compiler/item/lowering.h"
#include "compiler/item/passes.h"
#include "compiler/nvptx/nvptx_target.h"
#include "compiler/nvptx/passes.h"
#include "compiler/program/module_flags.h"
#include "compiler/program/signature.h"
#include "target/nvptx.h"

namespace weft {

using namespace llvm;

namespace {

// LLVM's part of the work. The driver's compiler then allocates registers and schedules.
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
constexpr StringLiteral tidy = "early-cse,instcombine<no-verify-fixpoint>";

class GpuPipeline {
 public:
  GpuPipeline(const GenerateRequest& request, Module& module)
      : request_(request),
        facts_(request.specialization),
        module_(module),
        target_(request.target),
        optimizer_(&target_.machine()),
        dumps_(request),
        optimize_(!has_flag(module, opt_disable_flag) && request.effort == Effort::full) {
    facts_.sub_group_size = nvptx::warp_size;
  }

  NativeCode run() {
    Function& item = make_work_item();
    if (optimize_) optimize(item);
    make_ptx(item);
    return std::move(code_);
  }

 private:
  /// One function that does all that one work-item does, in NVPTX's terms.
  Function& make_work_item() {
    Function& kernel = lower_for_kernel(module_, request_.kernel);
    signature_ = describe_kernel(kernel);
    if (signature_.required_sub_group_size != 0 && signature_.required_sub_group_size != nvptx::warp_size)
      throw ProgramError("the sub-groups of a GPU have " + std::to_string(nvptx::warp_size) + " work-items");

    Function& portable = isolate_kernel(kernel, facts_);
    for_each(module_, guard_divisions);
    use_hardware_maths(module_);
    link_builtins(module_);
    for_each(module_, freeze_conversions);
    dumps_.check("linked", module_);
    Optimizer for_spir(nullptr);
    inline_calls(portable,
                 {.has_fma = true,
                  .has_rounding = true,
                  .relaxed_math = has_flag(module_, relaxed_math_flag),
                  .is_gpu = true},
                 for_spir);
    for_spir.run(portable, "infer-named-spaces");

    Function& item = renumber_address_spaces(portable);
    target_.retarget(module_);
    expand_gpu_queries(item, facts_);
    specialize_queries(item, facts_);
    dumps_.after("inlined", module_);
    if (optimize_) {
      optimizer_.run(item, simplify);
      code_.arguments_worth_knowing = arguments_worth_knowing(item);
    }
    lower_gpu_primitives(item);
    dumps_.check("simplified", module_);
    return item;
  }

  void optimize(Function& item) {
    hint_unrolling(item, optimizer_);
    optimizer_.run(item, unroll_fully);
    mark_read_only_loads(item);
    optimizer_.run(item, optimize_memory);
    choose_gpu_unrolling(item, optimizer_);
    optimizer_.run(item, unroll_partly);
    dumps_.after("optimized", module_);
  }

  void make_ptx(Function& item) {
    GlobalVariable& shared_memory = place_in_shared_memory(item);
    if (optimize_) optimizer_.run(item, "infer-alignment");
    lower_gpu_atomics(item, target_.architecture());
    for (Function& function : module_) lower_estimates(function, 0);
    lower_gpu_division(item);
    dumps_.check("lowered", module_);
    Function& entry = build_gpu_entry(item, signature_, shared_memory);
    if (optimize_) optimizer_.run(entry, tidy);

    const auto [x, y, z] = facts_.local_size;
    target_.make_kernel(entry, x != 0 ? x * y * z : nvptx::work_group_size);
    dumps_.after("final", module_);
    verify(module_, "final");
    code_.entry = entry.getName();
    code_.library = target_.emit(module_, optimize_);
    code_.gang_width = nvptx::warp_size;
    dumps_.write(".s", text_of(code_.library));
    if (request_.wants_assembly) code_.assembly = text_of(code_.library);
  }

  const GenerateRequest& request_;
  Specialization facts_;
  Module& module_;
  GpuTarget target_;
  Optimizer optimizer_;
  Dumps dumps_;
  bool optimize_;
  KernelSignature signature_;
  NativeCode code_;
};

}  // namespace

NativeCode generate_for_gpu(const GenerateRequest& request, Module& module) {
  return GpuPipeline(request, module).run();
}

}  // namespace weft

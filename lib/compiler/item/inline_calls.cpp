#include "compiler/ir/editing.h"
#include "compiler/ir/estimates.h"
#include "compiler/ir/primitives.h"
#include "compiler/item/inliner.h"
#include "compiler/item/passes.h"
#include "compiler/program/module_flags.h"
#include "compiler/program/opaque_types.h"

namespace weft {

using namespace llvm;

namespace {

void answer(Module& module, StringRef question, uint32_t value) {
  Function* function = module.getFunction(question);
  if (!function) return;
  for (User* call : make_early_inc_range(function->users()))
    replace(*cast<CallInst>(call), ConstantInt::get(call->getType(), value));
}

void lower_exits(Function& item) {
  const Function* exit = item.getParent()->getFunction("__weft_exit");
  for (CallInst* call : exit ? find_all<CallInst>(item) : SmallVector<CallInst*>{}) {
    if (call->getCalledFunction() != exit) continue;
    IRBuilder<> builder(call);
    open_gap_before(builder, *call);
    builder.CreateRetVoid();
    call->eraseFromParent();
  }
}

void prepare(Function& function, Optimizer& optimizer) {
  // Drop `restrict`. It holds within one work-item, but would let a load move across a barrier.
  for (Argument& parameter : function.args()) parameter.removeAttr(Attribute::NoAlias);
  if (!find_all<AllocaInst>(function).empty()) optimizer.run(function, "sroa");
}

}  // namespace

void inline_calls(Function& item, const BackendTraits& backend, uint32_t sub_group_size,
                  Optimizer& optimizer) {
  const LibraryTraits& traits = backend.library;
  Module& module = *item.getParent();
  answer(module, "__weft_has_fma", traits.has_fma);
  answer(module, "__weft_lacks_doubles", traits.lacks_doubles);
  answer(module, "__weft_has_rounding", traits.has_rounding);
  answer(module, "__weft_has_fine_estimates", traits.has_fine_estimates);
  answer(module, "__weft_relaxed_math", has_flag(module, relaxed_math_flag));
  answer(module, "__weft_atomic_add_flushes_subnormals", traits.atomic_add_flushes_subnormals);
  answer(module, "__weft_has_relaxed_legacy_exchanges", traits.has_relaxed_legacy_exchanges);
  answer(module, "__weft_has_independent_lanes", traits.has_independent_lanes);
  answer(module, "__weft_scans_by_sub_groups", traits.scans_by_sub_groups);
  answer(module, "__weft_has_aligned_pixels", traits.has_aligned_pixels);
  answer(module, "__weft_has_textures", traits.has_textures);
  answer(module, "__weft_sub_group_size", sub_group_size);
  redeclare_estimates(module);
  for (Function& function : module)
    if (&function != &item && !function.isDeclaration()) prepare(function, optimizer);

  Inliner(backend.keeps_calls, optimizer).inline_into(item);
  lower_exits(item);
  lower_opaque_types(item);
  keep_only(item);

  for (Function& function : module) {
    // Clang marks every call as convergent. Only the collectives are, and what a back end has lowered them
    // to.
    for (CallInst* call : find_all<CallInst>(function)) {
      if (is_collective(primitive_of(call)) || call->cannotDuplicate() || !call->getCalledFunction())
        continue;
      call->removeFnAttr(Attribute::Convergent);
      call->getCalledFunction()->setNotConvergent();
    }
    // Fold the traits in RARE functions too, even if the kernel is not optimised: dead branches may hold
    // unsupported intrinsics.
    if (!function.isDeclaration()) optimizer.run(function, "sroa,early-cse,simplifycfg");
  }
}

}  // namespace weft

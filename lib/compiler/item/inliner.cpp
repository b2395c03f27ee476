#include "compiler/item/inliner.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/ir/error.h"
#include "compiler/ir/estimates.h"
#include "compiler/ir/subroutine.h"
#include "compiler/item/passes.h"
#include "compiler/program/opaque_types.h"

namespace weft {

using namespace llvm;

namespace {

/// The instructions that the copies of one function may add. As vector code they take a third of a second to
/// compile.
constexpr double most_copied_instructions = 4000;
/// A subroutine must have this many instructions, so that the call is a small part of its time.
constexpr double least_subroutine_size = 80;
/// A function with more instructions than this is not worth optimising only to examine it.
constexpr double most_subroutine_size = 50'000;
/// The factor by which unrolling is assumed to grow a function, before it has been optimised.
constexpr double assumed_unrolling = 16;

/// See RARE in kernel/include/primitives.h.
bool is_rare(const Function& function) {
  return function.hasFnAttribute(Attribute::Cold) && function.hasFnAttribute(Attribute::NoInline);
}

bool is_worth_a_call(const Function& function, double size, double copies) {
  constexpr double free_copies = 3;
  return size >= least_subroutine_size && ((copies > 1 && function.hasFnAttribute(Attribute::NoInline)) ||
                                           (copies - free_copies) * size >= most_copied_instructions);
}

bool decides_branch(const Value& value, unsigned depth = 4) {
  return depth > 0 && any_of(value.users(), [&](const User* user) {
           return isa<BranchInst, SwitchInst>(user) ||
                  (isa<BinaryOperator, CastInst, CmpInst, FreezeInst>(user) &&
                   decides_branch(*user, depth - 1));
         });
}

/// Adds the calls that it copies to `calls`.
void inline_and_fold(CallInst& call, SmallVectorImpl<WeakVH>& calls) {
  const size_t first_new = calls.size();
  append_range(calls, inline_call(call));
  for (Value* site : drop_begin(calls, first_new)) {
    Value* folded = site ? fold_opaque_query(*cast<CallInst>(site)) : nullptr;
    if (folded) replaceAndRecursivelySimplify(cast<CallInst>(site), folded);
  }
}

}  // namespace

double Inliner::Callee::size_if_unrolled() const { return has_loop ? assumed_unrolling * size : size; }

Inliner::Callee& Inliner::describe(Function& function) {
  const auto [known, is_new] = callees_.try_emplace(&function);
  Callee& own = known->second;
  if (!is_new) return own;
  SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> back_edges;
  FindFunctionBackedges(function, back_edges);
  own.has_loop = !back_edges.empty();
  for (const Instruction& instruction : instructions(function)) {
    own.size += 1;
    Function* callee = defined_callee(instruction);
    if (callee && !is_rare(*callee)) {
      const Callee& inner = describe(*callee);
      own.size += inner.size;
      own.has_loop |= inner.has_loop;
      own.calls_primitive |= inner.calls_primitive;
    } else if (!callee && isa<CallInst>(instruction)) {
      own.calls_primitive |= !isa<IntrinsicInst>(instruction) && !is_estimate(&instruction);
    }
  }
  return own;
}

bool Inliner::prepare_subroutines(Function& function, double copies) {
  Callee& callee = describe(function);
  if (!is_worth_a_call(function, callee.size_if_unrolled(), copies)) return false;
  if (std::exchange(callee.is_examined, true)) return callee.subroutines.has_value();

  ValueToValueMapTy map;
  Function& body = *CloneFunction(&function, map);
  body.setLinkage(GlobalValue::InternalLinkage);
  body.setCallingConv(CallingConv::C);
  if (!inline_into(body, copies)) return false;
  stripDebugInfo(body);
  body.addFnAttr(subroutine_attribute);
  simplify_item(body, optimizer_);
  std::optional<std::vector<Footprint>> footprints = find_footprints(body);
  if (!footprints || !is_worth_a_call(function, body.getInstructionCount(), copies)) return false;
  callee.subroutines.emplace(body, std::move(*footprints));
  for (const Argument& parameter : body.args())
    if (parameter.getType()->isIntegerTy() && decides_branch(parameter))
      callee.steering.push_back(parameter.getArgNo());
  return true;
}

bool Inliner::inline_into(Function& function, double sites) {
  const auto may_be_subroutine = [&](const Callee& callee) {
    return !callee.calls_primitive && callee.size_if_unrolled() >= least_subroutine_size &&
           callee.size <= most_subroutine_size;
  };
  SmallVector<WeakVH> calls;
  append_range(calls, find_all<CallInst>(function));
  // Calls of a possible subroutine wait until they can be counted.
  MapVector<Function*, SmallVector<WeakVH>> waiting;
  for (;;) {
    // Inline the last call first, so that each block split moves few instructions.
    while (!calls.empty()) {
      auto* call = cast_or_null<CallInst>(calls.pop_back_val());
      Function* callee = call ? defined_callee(*call) : nullptr;
      if (!callee || is_rare(*callee)) continue;
      if (makes_subroutines_ && may_be_subroutine(describe(*callee)))
        waiting[callee].emplace_back(call);
      else
        inline_and_fold(*call, calls);
    }
    if (waiting.empty()) return true;

    // No other waiting function can call the largest one.
    auto* const largest =
        std::ranges::max_element(waiting, {}, [&](auto& one) { return describe(*one.first).size; });
    auto [callee, own_calls] = std::move(*largest);
    waiting.erase(largest);
    erase(own_calls, nullptr);
    Callee& known = describe(*callee);
    const bool stays =
        prepare_subroutines(*callee, std::max(sites, 1.0) * static_cast<double>(own_calls.size()));
    for (Value* site : own_calls) {
      auto* call = cast_or_null<CallInst>(site);
      if (!call) continue;
      const auto is_constant = [&](unsigned index) { return isa<Constant>(call->getArgOperand(index)); };
      if (stays && none_of(known.steering, is_constant)) {
        if (known.subroutines->replace_call(*call, optimizer_)) continue;
        if (sites != 0) return false;
      }
      inline_and_fold(*call, calls);
    }
  }
}

}  // namespace weft

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/checks/check_barriers.h"
#include "compiler/checks/checks.h"
#include "compiler/checks/markers.h"
#include "compiler/checks/memory_checks.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/memory_scopes.h"
#include "compiler/ir/primitives.h"

namespace weft {
using namespace llvm;
namespace {

uint64_t constant_operand(const Instruction& call, unsigned index) {
  return cast<ConstantInt>(call.getOperand(index))->getZExtValue();
}

/// Lists each definition before its uses, except in phis.
SmallVector<Instruction*> instructions_in_order(Function& item) {
  SmallVector<Instruction*> all;
  for (BasicBlock* block : ReversePostOrderTraversal(&item))
    for (Instruction& instruction : *block)
      if (!isa<AllocaInst>(instruction) && !instruction.isLifetimeStartOrEnd()) all.push_back(&instruction);
  return all;
}

class Instrumenter {
 public:
  Instrumenter(Function& item, IRBuilderBase& prologue, const KernelSignature& kernel, CheckTables& tables)
      : item_(item),
        tables_(tables),
        original_(instructions_in_order(item)),
        hook_(prologue, tables.sites),
        bounds_(prologue, kernel, tables, hook_),
        shadows_(item.getDataLayout()),
        memory_(item, original_, tables, hook_, bounds_, shadows_) {
    if (!calls_to(item, Primitive::group_scratch).empty())
      hook_.call(prologue, {CheckAction::use_group_scratch}, emit_query(prologue, Primitive::group_scratch));
  }

  void run() {
    for (Instruction* instruction : original_)
      if (!memory_.instrument(*instruction) && !instrument_call(*instruction))
        shadows_.propagate(*instruction);
    shadows_.finish();
    check_barriers(item_, hook_);
    for (Instruction* instruction : original_) clean_up(*instruction);
  }

 private:
  /// Returns false if the instruction is neither a marker nor a synchronisation.
  bool instrument_call(Instruction& call) {
    Shadows::Builder builder(call.getContext(), InstSimplifyFolder(item_.getDataLayout()));
    builder.SetInsertPoint(&call);
    if (markers::is(call, markers::uninitialized)) {
      shadows_.set(call, shadows_.spread(builder, builder.getInt8(origin_of(call, 0)), call.getType()));
    } else if (markers::is(call, markers::declare)) {
      builder.CreateMemSet(memory_.shadow_address(builder, call.getOperand(0)),
                           builder.getInt8(origin_of(call, 1)), call.getOperand(2), {});
    } else if (markers::is(call, markers::branch)) {
      Value* origin = shadows_.origin_in(builder, shadows_.of(call.getOperand(0)));
      hook_.report_if(builder.CreateIsNotNull(origin), call, {CheckAction::uninitialized_branch}, origin);
    } else if (markers::is(call, markers::outside_image)) {
      hook_.call(builder, {.action = CheckAction::outside_image, .writes = constant_operand(call, 4) != 0},
                 SmallVector<Value*>(ArrayRef(call.op_begin(), 4)));
    } else if (const auto* fence = dyn_cast<FenceInst>(&call)) {
      CheckSite site = synchronization_site(CheckAction::fence, fence_flags(*fence));
      describe_order(*fence, site);
      hook_.call(builder, site);
    } else if (primitive_of(&call) == Primitive::sub_group_barrier) {
      hook_.call(builder, synchronization_site(CheckAction::sub_group_barrier, constant_operand(call, 0)));
    } else {
      return false;
    }
    return true;
  }

  /// Numbers the variable that a marker declares. The last number stands for all further ones.
  uint8_t origin_of(const Instruction& marker, unsigned operand) {
    std::string text = tables_.objects[constant_operand(marker, operand)].name;
    if (const DILocation* line = marker.getDebugLoc(); line && line->getLine() != 0)
      text += (", declared at " + line->getFilename() + ":" + Twine(line->getLine())).str();
    std::vector<std::string>& origins = tables_.origins;
    if (origins.size() + 1 >= last_variable_origin && !is_contained(origins, text))
      text = "a private variable";
    if (!is_contained(origins, text)) origins.push_back(text);
    return find(origins, text) - origins.begin() + 1;
  }

  static void clean_up(Instruction& instruction) {
    // With `inbounds` or `nsw`, the optimiser could conclude that a check never fails.
    instruction.dropPoisonGeneratingFlags();
    if (markers::is(instruction, markers::object))
      replace(instruction, instruction.getOperand(0));
    else if (markers::is(instruction, markers::uninitialized))
      replace(instruction, Constant::getNullValue(instruction.getType()));
    else if (any_of(std::array{markers::declare, markers::branch, markers::outside_image},
                    [&](StringRef marker) { return markers::is(instruction, marker); }))
      instruction.eraseFromParent();
  }

  Function& item_;
  CheckTables& tables_;
  SmallVector<Instruction*> original_;
  Hook hook_;
  BoundsTracker bounds_;
  Shadows shadows_;
  MemoryChecks memory_;
};

}  // namespace

void add_checks(Function& item, const KernelSignature& kernel, CheckTables& tables) {
  BasicBlock* body = split_off_allocas(item);
  body->splitBasicBlock(body->begin(), "body");
  IRBuilder<> prologue(body->getTerminator());
  Instrumenter(item, prologue, kernel, tables).run();
}

}  // namespace weft

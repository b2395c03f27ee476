#include "compiler/vulkan/emit/emit.h"
#include "compiler/vulkan/lower/native.h"
#include "compiler/vulkan/lower/addresses.h"

namespace weft::vulkan {

using namespace llvm;

namespace {

/// Returns nothing if the arm has a construct of its own.
SmallVector<BasicBlock*> straight_arm(BasicBlock* first, const BasicBlock* merge, const Constructs& constructs) {
  SmallVector<BasicBlock*> blocks;
  for (BasicBlock* block = first; block && block != merge && block->getSinglePredecessor(); block = block->getSingleSuccessor()) {
    if (constructs.contains(block)) return {};
    blocks.push_back(block);
  }
  return blocks;
}

/// Adds zero to a buffer's address, in a form that seems to differ between invocations.
void make_divergent(Instruction& access) {
  const Use* pointer = address_operand(access);
  if (!pointer || access.isAtomic() || Native::of(pointer->get()).value().kind != Native::Kind::address) return;
  auto& place = cast<CallInst>(*pointer->get());
  IRBuilder<> builder(&place);
  Use& address = place.getArgOperandUse(place.arg_size() - 1);
  Value* lane = builder.CreateZExt(
      Native{Native::Kind::builtin, static_cast<uint32_t>(spv::BuiltIn::SubgroupLocalInvocationId)}.emit(builder, builder.getInt32Ty()), address->getType());
  address.set(builder.CreateAdd(address, builder.CreateAnd(lane, builder.CreateAShr(address, 63))));
}

}  // namespace

void mask_short_arms(Function& entry, const Constructs& constructs) {
  for (BasicBlock& header : entry) {
    const Construct selection = constructs.lookup(&header);
    if (!selection.merge || selection.latch) continue;
    for (BasicBlock* first : successors(&header)) {
      for (BasicBlock* block : straight_arm(first, selection.merge, constructs))
        for (Instruction& access : *block) make_divergent(access);
    }
  }
}

}  // namespace weft::vulkan

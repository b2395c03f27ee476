#include <llvm/ADT/SetOperations.h>

#include "compiler/vulkan/emit/emit.h"
#include "compiler/vulkan/lower/addresses.h"
#include "compiler/vulkan/lower/native.h"

namespace weft::vulkan {

using namespace llvm;

namespace {

/// Returns nothing if the arm has a construct of its own.
SmallVector<BasicBlock*> straight_arm(BasicBlock* first, const BasicBlock* merge,
                                      const Constructs& constructs) {
  SmallVector<BasicBlock*> blocks;
  for (BasicBlock* block = first; block && block != merge && block->getSinglePredecessor();
       block = block->getSingleSuccessor()) {
    if (constructs.contains(block)) return {};
    blocks.push_back(block);
  }
  return blocks;
}

/// Adds zero to a buffer's address, in a form that seems to differ between invocations.
void make_divergent(Instruction& access) {
  const Use* pointer = address_operand(access);
  if (!pointer || access.isAtomic() || Native::of(pointer->get()).value().kind != Native::Kind::address)
    return;
  auto& place = cast<CallInst>(*pointer->get());
  IRBuilder<> builder(&place);
  Use& address = place.getArgOperandUse(place.arg_size() - 1);
  Value* lane = builder.CreateZExt(
      Native{Native::Kind::builtin, static_cast<uint32_t>(spv::BuiltIn::SubgroupLocalInvocationId)}.emit(
          builder, builder.getInt32Ty()),
      address->getType());
  address.set(builder.CreateAdd(address, builder.CreateAnd(lane, builder.CreateAShr(address, 63))));
}

}  // namespace

void mask_idle_accesses(Function& entry, const Constructs& constructs) {
  struct OpenLoop {
    const BasicBlock* merge;
    bool may_be_idle;
  };
  SmallPtrSet<BasicBlock*, 16> short_arms;
  SmallVector<OpenLoop> loops{{nullptr, false}};
  for (BasicBlock& block : entry) {
    if (&block == loops.back().merge) loops.pop_back();
    if (loops.back().may_be_idle || short_arms.contains(&block))
      for (Instruction& access : block) make_divergent(access);
    const Construct construct = constructs.lookup(&block);
    if (construct.latch) loops.push_back({construct.merge, loops.back().may_be_idle});
    for (BasicBlock* next : successors(&block)) {
      loops.back().may_be_idle |= next == loops.back().merge;
      if (construct.merge && !construct.latch)
        set_union(short_arms, straight_arm(next, construct.merge, constructs));
    }
  }
}

}  // namespace weft::vulkan

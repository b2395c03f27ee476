#include "compiler/cpu/isa/scalable.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/TargetFrameLowering.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/editing.h"

namespace weft {

using namespace llvm;

namespace {

constexpr unsigned piece_bits = 128;

class ScalableFrameCounter : public MachineFunctionPass {
 public:
  ScalableFrameCounter(uint32_t vscale, uint64_t& total)
      : MachineFunctionPass(identity), vscale_(vscale), total_(total) {}

  void getAnalysisUsage(AnalysisUsage& usage) const override {
    usage.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(usage);
  }

  bool runOnMachineFunction(MachineFunction& function) override {
    const MachineFrameInfo& frame = function.getFrameInfo();
    for (int slot = frame.getObjectIndexBegin(); slot < frame.getObjectIndexEnd(); ++slot) {
      if (!frame.isDeadObjectIndex(slot) && frame.getStackID(slot) != TargetStackID::Default)
        total_ += vscale_ * alignTo(frame.getObjectSize(slot), 16);
    }
    return false;
  }

 private:
  static inline char identity = 0;
  uint32_t vscale_;
  uint64_t& total_;
};

void split(IntrinsicInst& access, bool is_store) {
  // The alignment's place among the operands differs between LLVM's versions, so the mask is found from the
  // end.
  Value* address = access.getArgOperand(is_store ? 1 : 0);
  Value* values = access.getArgOperand(is_store ? 0 : access.arg_size() - 1);
  Value* mask = access.getArgOperand(access.arg_size() - (is_store ? 1 : 2));
  auto* type = cast<FixedVectorType>(values->getType());
  const unsigned lanes = piece_bits / access.getDataLayout().getTypeSizeInBits(type->getElementType());
  if (lanes == 0 || type->getNumElements() <= lanes || type->getNumElements() % lanes != 0) return;

  IRBuilder<> builder(&access);
  SmallVector<Value*> loaded;
  for (unsigned first = 0; first < type->getNumElements(); first += lanes) {
    const auto piece_of = [&](Value* whole) {
      return builder.CreateShuffleVector(whole, createSequentialMask(first, lanes, 0));
    };
    Value* place = builder.CreateConstGEP1_32(type->getElementType(), address, first);
    Value* piece = piece_of(values);
    if (is_store)
      builder.CreateMaskedStore(piece, place, Align(1), piece_of(mask));
    else
      loaded.push_back(builder.CreateMaskedLoad(piece->getType(), place, Align(1), piece_of(mask), piece));
  }
  if (!is_store) access.replaceAllUsesWith(concatenateVectors(builder, loaded));
  access.eraseFromParent();
}

/// Returns the same integers behind an arithmetic fence, which takes only floating-point types.
Value* packed_and_fenced(IRBuilder<>& builder, Value* integers) {
  const unsigned count = cast<FixedVectorType>(integers->getType())->getNumElements();
  const unsigned width = integers->getType()->getScalarSizeInBits();
  const unsigned bits = std::max<unsigned>(64, PowerOf2Ceil(uint64_t{count} * width));
  Value* padded = builder.CreateShuffleVector(integers, createSequentialMask(0, count, bits / width - count));
  Type* floats = FixedVectorType::get(builder.getFloatTy(), bits / 32);
  Value* fence = builder.CreateArithmeticFence(builder.CreateBitCast(padded, floats), floats);
  return builder.CreateShuffleVector(builder.CreateBitCast(fence, padded->getType()),
                                     createSequentialMask(0, count, 0));
}

}  // namespace

void split_masked_accesses(Function& function) {
  for (IntrinsicInst* call : find_all<IntrinsicInst>(function))
    if (const Intrinsic::ID id = call->getIntrinsicID();
        id == Intrinsic::masked_load || id == Intrinsic::masked_store)
      split(*call, id == Intrinsic::masked_store);
}

void lengthen_shuffles(Function& function) {
  for (ShuffleVectorInst* shuffle : find_all<ShuffleVectorInst>(function)) {
    const unsigned length = cast<FixedVectorType>(shuffle->getOperand(0)->getType())->getNumElements();
    SmallVector<int> mask(shuffle->getShuffleMask());
    const unsigned taken = mask.size();
    if (int first = 0; taken >= length || shuffle->isExtractSubvectorMask(first)) continue;
    mask.resize(length, PoisonMaskElem);
    IRBuilder<> builder(shuffle);
    Value* whole = builder.CreateShuffleVector(shuffle->getOperand(0), shuffle->getOperand(1), mask);
    replace(*shuffle, builder.CreateShuffleVector(whole, createSequentialMask(0, taken, 0)));
  }
}

void fence_extensions(Function& function) {
  for (CastInst* extension : find_all<CastInst>(function)) {
    Value* narrow = extension->getOperand(0);
    if (!isa<ZExtInst, SExtInst, UIToFPInst, SIToFPInst>(extension) || !narrow->getType()->isVectorTy() ||
        isa<LoadInst>(narrow))
      continue;
    IRBuilder<> builder(extension);
    const unsigned width = narrow->getType()->getScalarSizeInBits();
    if (width == 1 && isa<UIToFPInst>(extension)) {
      Type* wide = VectorType::getInteger(cast<VectorType>(extension->getType()));
      extension->setOperand(0, packed_and_fenced(builder, builder.CreateZExt(narrow, wide)));
    } else if (is_contained({8U, 16U, 32U}, width) && width < extension->getType()->getScalarSizeInBits()) {
      extension->setOperand(0, packed_and_fenced(builder, narrow));
    }
  }
}

void read_timer_for_cycles(Function& function) {
  for (IntrinsicInst* call : find_all<IntrinsicInst>(function)) {
    if (call->getIntrinsicID() != Intrinsic::readcyclecounter) continue;
    replace(*call, IRBuilder<>(call).CreateIntrinsic(call->getType(), Intrinsic::readsteadycounter, {}));
  }
}

Pass* create_scalable_frame_counter(uint32_t vscale, uint64_t& total) {
  return new ScalableFrameCounter(vscale, total);
}

}  // namespace weft

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "compiler/cpu/widen/passes.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/estimates.h"
#include "compiler/ir/parts.h"

namespace weft {

using namespace llvm;

namespace {

/// A copy or fill of more pieces than this becomes a loop.
constexpr uint64_t most_unrolled_pieces = 16;

/// Expands a memcpy or memset of constant size into loads and stores of up to 32 bits, the commonest element
/// size.
void expand(MemIntrinsic& call) {
  const auto* length = dyn_cast<ConstantInt>(call.getLength());
  auto* copy = dyn_cast<MemCpyInst>(&call);
  auto* fill = dyn_cast<MemSetInst>(&call);
  if (!length || length->isZero() || (!copy && !fill)) return;
  Align piece = std::min(commonAlignment(call.getDestAlign().valueOrOne(), length->getZExtValue()), Align(4));
  if (copy) piece = std::min(piece, copy->getSourceAlign().valueOrOne());

  IRBuilder<> builder(call.getContext());
  BasicBlock* after = open_gap_before(builder, call);
  IntegerType* type = builder.getIntNTy(8 * piece.value());
  const auto move_piece = [&](Value* index) {
    Value* value = nullptr;
    if (copy)
      value = builder.CreateAlignedLoad(type, builder.CreateInBoundsGEP(type, copy->getRawSource(), index),
                                        piece, call.isVolatile());
    else
      value = builder.CreateMul(builder.CreateZExt(fill->getValue(), type),
                                builder.getInt(APInt::getSplat(type->getBitWidth(), APInt(8, 1))));
    builder.CreateAlignedStore(value, builder.CreateInBoundsGEP(type, call.getRawDest(), index), piece,
                               call.isVolatile());
  };
  const uint64_t count = length->getZExtValue() / piece.value();
  Type* index_type = call.getDataLayout().getIndexType(call.getRawDest()->getType());
  if (count > most_unrolled_pieces)
    emit_counted_loop(builder, ConstantInt::get(index_type, count), "piece", move_piece);
  else
    for (uint64_t index = 0; index < count; ++index) move_piece(ConstantInt::get(index_type, index));
  builder.CreateBr(after);
  call.eraseFromParent();
}

/// Returns the type as which a vector of narrow elements, such as uchar4, is loaded and stored, or null.
/// Shifts split words faster than byte shuffles do.
Type* as_words(Type* type) {
  const uint64_t bits = type->isVectorTy() ? type->getPrimitiveSizeInBits().getFixedValue() : 0;
  if (bits == 16 || bits == 32) return IntegerType::get(type->getContext(), bits);
  return bits != 0 && bits % 32 == 0 && type->getScalarSizeInBits() < 32
             ? FixedVectorType::get(Type::getInt32Ty(type->getContext()), bits / 32)
             : nullptr;
}

void move_narrow_vectors_as_words(Function& item) {
  for (LoadInst* load : find_all<LoadInst>(item)) {
    Type* integer = as_words(load->getType());
    if (!integer) continue;
    IRBuilder<> builder(load);
    replace(*load, builder.CreateBitCast(builder.CreateAlignedLoad(integer, load->getPointerOperand(),
                                                                   load->getAlign(), load->isVolatile()),
                                         load->getType()));
  }
  for (StoreInst* store : find_all<StoreInst>(item))
    if (Type* integer = as_words(store->getValueOperand()->getType()))
      // IRBuilder would fold the cast of a constant here, before freeze_packed_elements can freeze its
      // operand.
      store->setOperand(0, new BitCastInst(store->getValueOperand(), integer, "", store->getIterator()));
}

/// Freezes vectors that are cast to wider elements, so that an undefined element, such as the last of
/// `char3.hi`, does not poison its neighbours.
void freeze_packed_elements(Function& item) {
  for (BitCastInst* cast : find_all<BitCastInst>(item)) {
    if (cast->getSrcTy()->getScalarSizeInBits() < cast->getDestTy()->getScalarSizeInBits())
      cast->setOperand(0, IRBuilder<>(cast).CreateFreeze(cast->getOperand(0)));
  }
}

void expand_integer_reduction(IntrinsicInst& call) {
  IRBuilder<> builder(&call);
  const Intrinsic::ID id = call.getIntrinsicID();
  const bool arithmetic =
      is_contained({Intrinsic::vector_reduce_add, Intrinsic::vector_reduce_mul, Intrinsic::vector_reduce_and,
                    Intrinsic::vector_reduce_or, Intrinsic::vector_reduce_xor},
                   id);
  if (!arithmetic) return;
  const auto operation = static_cast<Instruction::BinaryOps>(getArithmeticReductionInstruction(id));
  Value* result = nullptr;
  for (Value* part : take_apart(builder, call.getArgOperand(0)))
    result = result ? builder.CreateBinOp(operation, result, part) : part;
  replace(call, result);
}

/// Scalarises a vector estimate. LLVM's scalariser handles only intrinsics.
void split_estimate(CallInst& call) {
  IRBuilder<> builder(&call);
  Values parts = take_apart(builder, call.getArgOperand(0));
  for (Value*& part : parts) part = emit_estimate(builder, part);
  ArrayRef<Value*> remaining = parts;
  replace(call, put_together(builder, call.getType(), remaining));
}

}  // namespace

void scalarize(Function& item, Optimizer& optimizer) {
  for (MemIntrinsic* call : find_all<MemIntrinsic>(item)) expand(*call);
  for (IntrinsicInst* call : find_all<IntrinsicInst>(item)) expand_integer_reduction(*call);
  for (CallInst* call : find_all<CallInst>(item))
    if (is_estimate(call) && call->getType()->isVectorTy()) split_estimate(*call);
  move_narrow_vectors_as_words(item);
  freeze_packed_elements(item);
  optimizer.run(item, "scalarizer,early-cse,adce");
}

}  // namespace weft

#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/editing.h"
#include "compiler/vulkan/lower/addresses.h"
#include "compiler/vulkan/lower/passes.h"

namespace weft::vulkan {

using namespace llvm;

namespace {

constexpr uint64_t widest_chunk = 16;
constexpr uint64_t most_unrolled_chunks = 32;

class Expansion {
 public:
  explicit Expansion(MemIntrinsic& call)
      : call_(call), copy_(dyn_cast<MemTransferInst>(&call)), builder_(&call) {
    chunk_ = std::min(call.getDestAlign().valueOrOne().value(), widest_chunk);
    if (copy_) chunk_ = std::min(chunk_, copy_->getSourceAlign().valueOrOne().value());
    const auto* length = dyn_cast<ConstantInt>(call.getLength());
    chunk_ = length ? MinAlign(chunk_, length->getZExtValue()) : 1;
  }

  void emit() {
    Value* count = builder_.CreateLShr(call_.getLength(), Log2_64(chunk_));
    if (const auto* known = dyn_cast<ConstantInt>(count);
        known && known->getZExtValue() <= most_unrolled_chunks) {
      SmallVector<Value*> chunks;  // All are read first, since the ranges may overlap.
      for (uint64_t i = 0; i < known->getZExtValue(); ++i) chunks.push_back(read(builder_.getInt32(i)));
      for (const auto [i, chunk] : enumerate(chunks)) write(builder_.getInt32(i), chunk);
      return;
    }
    Value* descends = isa<MemMoveInst>(call_) ? builder_.CreateICmpUGT(as_generic(copy_->getRawDest()),
                                                                       as_generic(copy_->getRawSource()))
                                              : nullptr;
    BasicBlock* after = open_gap_before(builder_, call_);
    BasicBlock* loop = add_block(builder_, "chunks");
    builder_.CreateCondBr(builder_.CreateIsNull(count), after, loop);
    builder_.SetInsertPoint(loop);
    emit_counted_loop(builder_, count, "chunk", [&](Value* i) {
      if (descends) i = builder_.CreateSelect(descends, builder_.CreateAdd(count, builder_.CreateNot(i)), i);
      write(i, read(i));
    });
    builder_.CreateBr(after);
  }

 private:
  Value* as_generic(Value* pointer) {
    return builder_.CreateAddrSpaceCast(pointer, builder_.getPtrTy(generic_space));
  }

  Type* chunk_type() {
    if (chunk_ <= 4) return builder_.getIntNTy(8 * chunk_);
    return FixedVectorType::get(builder_.getInt32Ty(), chunk_ / 4);
  }

  Value* read(Value* i) {
    if (!copy_)
      return builder_.CreateBitCast(builder_.CreateVectorSplat(chunk_, cast<MemSetInst>(call_).getValue()),
                                    chunk_type());
    return builder_.CreateAlignedLoad(chunk_type(),
                                      builder_.CreateGEP(chunk_type(), copy_->getRawSource(), i),
                                      Align(chunk_), call_.isVolatile());
  }

  void write(Value* i, Value* chunk) {
    builder_.CreateAlignedStore(chunk, builder_.CreateGEP(chunk_type(), call_.getRawDest(), i), Align(chunk_),
                                call_.isVolatile());
  }

  MemIntrinsic& call_;
  MemTransferInst* copy_;
  IRBuilder<> builder_;
  uint64_t chunk_ = 1;
};

}  // namespace

void expand_memory_intrinsics(Function& entry) {
  for (MemIntrinsic* call : find_all<MemIntrinsic>(entry)) {
    Expansion(*call).emit();
    call->eraseFromParent();
  }
}

}  // namespace weft::vulkan

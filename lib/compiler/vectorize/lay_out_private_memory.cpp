#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/Utils/Local.h>

#include "compiler/analysis/primitives.h"
#include "compiler/passes/editing.h"
#include "compiler/vectorize/parts.h"
#include "compiler/vectorize/vectorize.h"

namespace weft {

using namespace llvm;

namespace {

/// All loads and stores of a variable, unless its address goes anywhere else or mixes with another.
std::optional<SmallVector<Instruction*>> find_accesses(AllocaInst& variable) {
  SmallSetVector<Value*, 16> pointers;
  pointers.insert(&variable);
  SmallVector<Instruction*> accesses;
  for (size_t i = 0; i < pointers.size(); ++i) {
    for (const Use& use : pointers[i]->uses()) {
      auto* user = cast<Instruction>(use.getUser());
      const bool is_address =
          isa<LoadInst>(user) ||
          (isa<StoreInst>(user) && use.getOperandNo() == StoreInst::getPointerOperandIndex());
      if (is_address && !user->isAtomic() && !getLoadStoreType(user)->isAggregateType())
        accesses.push_back(user);
      else if (isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst>(user))
        pointers.insert(user);
      else if (!isa<ICmpInst>(user))
        return std::nullopt;
    }
  }
  for (const Value* pointer : pointers)
    if (isa<PHINode, SelectInst>(pointer))
      for (Value* source : cast<User>(const_cast<Value*>(pointer))->operand_values())
        if (source->getType()->isPointerTy() && !pointers.contains(source)) return std::nullopt;
  return accesses;
}

/// Lays a variable out in *granules*: the first granule of each lane, then the second of each, and so on.
class Interleaving {
 public:
  Interleaving(AllocaInst& variable, Value* lane, unsigned width)
      : variable_(variable), layout_(variable.getDataLayout()), lane_(lane), width_(width) {}

  /// The largest size that cuts no element where it could be avoided, and that no access straddles by
  /// surprise.
  bool choose_granule(ArrayRef<Instruction*> accesses) {
    uint64_t largest = 1;
    uint64_t limit = 8;
    for (Instruction* access : accesses) {
      Type* element = getLoadStoreType(access)->getScalarType();
      const uint64_t bytes = layout_.getTypeStoreSize(element);
      if (!isPowerOf2_64(bytes) || layout_.getTypeSizeInBits(element) != 8 * bytes) return false;
      largest = std::max(largest, bytes);
      const uint64_t alignment = std::min(getLoadStoreAlignment(access), variable_.getAlign()).value();
      if (alignment < bytes) limit = std::min(limit, alignment);
    }
    granule_ = std::min(largest, limit);
    return true;
  }

  uint64_t granule() const { return granule_; }

  void rewrite(Instruction& access) {
    Value* start = offset_of(getLoadStorePointerOperand(&access));
    IRBuilder<> builder(&access);
    Type* type = getLoadStoreType(&access);
    const uint64_t bytes = layout_.getTypeStoreSize(type);
    const uint64_t element_bytes = layout_.getTypeStoreSize(type->getScalarType());
    const uint64_t piece_bytes = std::min(element_bytes, granule_);
    Type* pieces_type = element_bytes > granule_
                            ? FixedVectorType::get(builder.getIntNTy(8 * granule_), bytes / granule_)
                            : type;
    const auto address = [&](uint64_t piece) {
      return locate(builder,
                    builder.CreateNSWAdd(start, ConstantInt::get(start->getType(), piece * piece_bytes)),
                    piece_bytes);
    };

    if (auto* store = dyn_cast<StoreInst>(&access)) {
      for (auto [index, piece] :
           enumerate(take_apart(builder, reinterpret(builder, store->getValueOperand(), pieces_type))))
        builder.CreateAlignedStore(piece, address(index), Align(piece_bytes));
      store->eraseFromParent();
      return;
    }
    Values pieces;
    for (Type* piece : part_types(pieces_type))
      pieces.push_back(builder.CreateAlignedLoad(piece, address(pieces.size()), Align(piece_bytes)));
    ArrayRef<Value*> unused = pieces;
    replace(access, reinterpret(builder, put_together(builder, pieces_type, unused), type));
  }

 private:
  Value* reinterpret(IRBuilderBase& builder, Value* value, Type* type) const {
    if (value->getType() == type) return value;
    if (value->getType()->isPtrOrPtrVectorTy())
      value = builder.CreatePtrToInt(value, layout_.getIntPtrType(value->getType()));
    if (!type->isPtrOrPtrVectorTy()) return builder.CreateBitCast(value, type);
    return builder.CreateIntToPtr(builder.CreateBitCast(value, layout_.getIntPtrType(type)), type);
  }

  Value* locate(IRBuilderBase& builder, Value* offset, uint64_t bytes) {
    const auto size = [&](uint64_t value) { return ConstantInt::get(offset->getType(), value); };
    Value* within = bytes == granule_ ? size(0) : builder.CreateAnd(offset, granule_ - 1);
    Value* row = builder.CreateNSWMul(builder.CreateNSWSub(offset, within), size(width_));
    Value* place =
        builder.CreateNSWAdd(builder.CreateNSWAdd(row, within), builder.CreateNSWMul(lane_, size(granule_)));
    return builder.CreatePtrAdd(&variable_, place);
  }

  /// How far a pointer is into one work-item's copy.
  Value* offset_of(Value* pointer) {
    if (pointer == &variable_) return ConstantInt::get(lane_->getType(), 0);
    if (Value* known = offsets_.lookup(pointer)) return known;
    auto* instruction = cast<Instruction>(pointer);
    IRBuilder<> builder(instruction);
    Value* offset = nullptr;
    if (auto* phi = dyn_cast<PHINode>(pointer)) {
      PHINode* merged = builder.CreatePHI(lane_->getType(), phi->getNumIncomingValues());
      offset = offsets_[pointer] = merged;
      for (auto [value, block] : zip(phi->incoming_values(), phi->blocks()))
        merged->addIncoming(offset_of(value), block);
    } else if (auto* choice = dyn_cast<SelectInst>(pointer)) {
      Value* if_true = offset_of(choice->getTrueValue());
      offset = builder.CreateSelect(choice->getCondition(), if_true, offset_of(choice->getFalseValue()));
    } else {
      offset = offset_of(instruction->getOperand(0));
      if (isa<GetElementPtrInst>(pointer))
        offset = builder.CreateNSWAdd(offset, emitGEPOffset(&builder, layout_, instruction));
    }
    return offsets_[pointer] = offset;
  }

  AllocaInst& variable_;
  const DataLayout& layout_;
  Value* lane_;
  unsigned width_;
  uint64_t granule_ = 1;
  DenseMap<Value*, Value*> offsets_;
};

}  // namespace

void lay_out_private_memory(Function& item, const Gang& gang) {
  const SmallVector<AllocaInst*> variables = find_all<AllocaInst>(item);
  BasicBlock* body = split_off_allocas(item);
  IRBuilder<> builder(body, body->begin());
  auto* lane = cast<Instruction>(
      builder.CreateIntCast(emit_query(builder, Primitive::lane), size_type(builder), true));

  for (AllocaInst* variable : variables) {
    builder.SetInsertPoint(lane->getNextNode());
    uint64_t bytes = alignTo(*variable->getAllocationSize(item.getDataLayout()), variable->getAlign());
    const std::optional<SmallVector<Instruction*>> accesses = find_accesses(*variable);
    Interleaving interleaving(*variable, lane, gang.width());
    if (accesses && interleaving.choose_granule(*accesses)) {
      for (Instruction* access : *accesses) interleaving.rewrite(*access);
      bytes = alignTo(bytes, interleaving.granule());
      mark(*variable, marks::interleaved);
      variable->setAlignment(std::max(variable->getAlign(), Align(64)));
    } else {
      Value* own = builder.CreateGEP(ArrayType::get(builder.getInt8Ty(), bytes), variable, lane);
      variable->replaceUsesWithIf(own, [&](const Use& use) { return use.getUser() != own; });
    }
    variable->setAllocatedType(ArrayType::get(builder.getInt8Ty(), bytes * gang.width()));
    variable->setOperand(0, builder.getInt32(1));
  }
}

}  // namespace weft

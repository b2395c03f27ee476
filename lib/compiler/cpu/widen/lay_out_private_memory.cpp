#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Support/KnownBits.h>

#include "compiler/cpu/analysis/marks.h"
#include "compiler/cpu/widen/passes.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/llvm_compat.h"
#include "compiler/ir/parts.h"
#include "compiler/ir/primitives.h"

namespace weft {

using namespace llvm;

namespace {

constexpr Align largest_granule = Align::Constant<8>();

struct VariableUses {
  SmallSetVector<Value*, 16> pointers;  ///< The variable itself, then each pointer into it.
  SmallVector<Instruction*> accesses;
};

/// Returns nothing if the variable's address has any use but loads, stores and comparisons, or meets another
/// variable's address in a phi or a select.
std::optional<VariableUses> find_uses(AllocaInst& variable) {
  VariableUses uses;
  auto& [pointers, accesses] = uses;
  pointers.insert(&variable);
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
  return uses;
}

Align alignment_of_step(const GetElementPtrInst& step) {
  const DataLayout& layout = step.getDataLayout();
  const unsigned bits = layout.getIndexTypeSizeInBits(step.getType());
  OffsetTerms terms;
  APInt constant(bits, 0);
  if (!step.collectOffset(layout, bits, terms, constant)) return Align(1);
  unsigned zeros = std::min(constant.countr_zero(), Log2(largest_granule));
  for (const auto& [index, scale] : terms)
    zeros = std::min(zeros, scale.countr_zero() + computeKnownBits(index, layout).countMinTrailingZeros());
  return Align(uint64_t{1} << zeros);
}

/// Returns the proved alignment of each pointer's offset into the variable. The alignment on a load or store
/// is not trusted, since kernels read words at any byte of an array.
DenseMap<const Value*, Align> prove_alignments(ArrayRef<Value*> pointers) {
  DenseMap<const Value*, Align> proved;
  for (const Value* pointer : pointers) {
    const auto* step = dyn_cast<GetElementPtrInst>(pointer);
    proved[pointer] = step ? alignment_of_step(*step) : largest_granule;
  }
  for (bool changed = true; std::exchange(changed, false);) {
    for (const Value* pointer : pointers) {
      for (const Value* source : cast<User>(pointer)->operand_values()) {
        if (!proved.contains(source) || proved[source] >= proved[pointer]) continue;
        proved[pointer] = proved[source];
        changed = true;
      }
    }
  }
  return proved;
}

/// Interleaves the lanes' copies of a variable in units called *granules*: first each lane's first granule,
/// then each lane's second, and so on.
class Interleaving {
 public:
  Interleaving(AllocaInst& variable, Value* lane, unsigned width)
      : variable_(variable), layout_(variable.getDataLayout()), lane_(lane), width_(width) {}

  /// Chooses the size of the largest accessed element, or less if an element could straddle two granules.
  /// Returns false if the variable cannot be interleaved.
  bool choose_granule(const VariableUses& uses) {
    const DenseMap<const Value*, Align> alignments = prove_alignments(uses.pointers.getArrayRef());
    uint64_t largest = 1;
    uint64_t limit = largest_granule.value();
    for (Instruction* access : uses.accesses) {
      Type* element = getLoadStoreType(access)->getScalarType();
      const uint64_t bytes = layout_.getTypeStoreSize(element);
      if (!isPowerOf2_64(bytes) || layout_.getTypeSizeInBits(element) != 8 * bytes) return false;
      largest = std::max(largest, bytes);
      const uint64_t alignment = alignments.at(getLoadStorePointerOperand(access)).value();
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
        builder.CreateAlignedStore(piece, address(index), Align(piece_bytes), access.isVolatile());
      store->eraseFromParent();
      return;
    }
    Values pieces;
    for (Type* piece : part_types(pieces_type))
      pieces.push_back(
          builder.CreateAlignedLoad(piece, address(pieces.size()), Align(piece_bytes), access.isVolatile()));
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

  /// Emits the pointer's offset within one work-item's copy of the variable.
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

bool lay_out_private_memory(Function& item, const Gang& gang) {
  const SmallVector<AllocaInst*> variables = find_all<AllocaInst>(item);
  BasicBlock* body = split_off_allocas(item);
  IRBuilder<> builder(body, body->begin());
  auto* lane = cast<Instruction>(
      builder.CreateIntCast(emit_query(builder, Primitive::lane), size_type(builder), true));

  bool interleaved = false;
  for (AllocaInst* variable : variables) {
    if (variable->hasMetadata(marks::shared)) continue;
    builder.SetInsertPoint(lane->getNextNode());
    uint64_t bytes = alignTo(*variable->getAllocationSize(item.getDataLayout()), variable->getAlign());
    const std::optional<VariableUses> uses = find_uses(*variable);
    Interleaving interleaving(*variable, lane, gang.width());
    if (uses && interleaving.choose_granule(*uses)) {
      interleaved = true;
      for (Instruction* access : uses->accesses) interleaving.rewrite(*access);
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
  return interleaved;
}

}  // namespace weft

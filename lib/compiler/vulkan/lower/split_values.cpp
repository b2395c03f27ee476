#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/ir/editing.h"
#include "compiler/ir/error.h"
#include "compiler/vulkan/lower/addresses.h"
#include "compiler/vulkan/lower/parts.h"
#include "compiler/vulkan/lower/passes.h"

namespace weft::vulkan {

using namespace llvm;

namespace {

bool has_parts(const Value* value) {
  return value->getType()->isAggregateType() || value->getType()->isVectorTy() || is_wide(value->getType());
}

class Splitter {
 public:
  Splitter(Function& function, const Traits& traits)
      : function_(function),
        layout_(function.getDataLayout()),
        traits_(traits),
        builder_(function.getContext(), InstSimplifyFolder(layout_)) {}

  void run() {
    SmallVector<Instruction*> originals;
    for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function_))
      append_range(originals, make_pointer_range(*block));
    for (Instruction* original : originals) visit(*original);
    phis_.finish([&](Value* old, size_t i) { return parts_of(old)[i]; });
    for (Instruction* old : replaced_) old->dropAllReferences();
    for (Instruction* old : replaced_) old->eraseFromParent();
  }

 private:
  void visit(Instruction& original) {
    builder_.SetInsertPoint(&original);
    if (isa<CallInst, AtomicCmpXchgInst>(original)) return take_apart(original);
    if (!isa<LoadInst, StoreInst>(original) && !has_parts(&original) &&
        none_of(original.operand_values(), has_parts))
      return;
    Parts parts = split(original);
    if (has_parts(&original))
      parts_[&original] = std::move(parts);
    else if (!parts.empty())
      original.replaceAllUsesWith(parts[0]);
    replaced_.push_back(&original);
  }

  /// For the instructions whose results SPIR-V has whole.
  void take_apart(Instruction& kept) {
    if (!has_parts(&kept)) return;
    builder_.SetInsertPoint(kept.getNextNode());
    if (auto* swap = dyn_cast<AtomicCmpXchgInst>(&kept)) {
      Value* old = builder_.CreateExtractValue(swap, 0);
      parts_[swap] = {old, builder_.CreateICmpEQ(old, swap->getCompareOperand())};
    } else {
      parts_[&kept] = elements_of(&kept);
    }
  }

  Parts elements_of(Value* piece) {
    const auto* vector = dyn_cast<FixedVectorType>(piece->getType());
    if (!vector) return {piece};
    Parts elements;
    for (unsigned i = 0; i < vector->getNumElements(); ++i)
      elements.push_back(builder_.CreateExtractElement(piece, i));
    return elements;
  }

  Parts parts_of(Value* value) {
    // An undefined part could spoil the defined ones that it is joined with.
    if (isa<UndefValue>(value)) value = Constant::getNullValue(value->getType());
    if (!has_parts(value)) return {value};
    auto* constant = dyn_cast<Constant>(value);
    if (!constant) return parts_.at(value);
    Parts parts;
    if (const auto* wide = dyn_cast<ConstantInt>(constant); wide && wide->getType()->isIntegerTy()) {
      for (const auto [i, type] : enumerate(part_types(wide->getType())))
        parts.push_back(builder_.getInt(wide->getValue().extractBits(type->getIntegerBitWidth(), 64 * i)));
    } else {
      for (unsigned i = 0; Constant* element = constant->getAggregateElement(i); ++i)
        append_range(parts, parts_of(element));
    }
    if (parts.size() != part_types(value->getType()).size())
      throw InternalError("a constant cannot be split");
    return parts;
  }

  /// The parts of one element of a vector, or of a scalar.
  Parts element_of(Value* value, unsigned i) {
    Parts all = parts_of(value);
    const auto* vector = dyn_cast<FixedVectorType>(value->getType());
    if (!vector) return all;
    const size_t size = all.size() / vector->getNumElements();
    return Parts(PartsView(all).slice(i * size, size));
  }

  static unsigned element_count(const Value* value) {
    const auto* vector = dyn_cast<FixedVectorType>(value->getType());
    return vector ? vector->getNumElements() : 1;
  }

  /// The number of parts before a member of an aggregate.
  static size_t parts_before(Type* aggregate, ArrayRef<unsigned> indices) {
    size_t count = 0;
    for (const unsigned index : indices) {
      for (unsigned i = 0; i < index; ++i)
        count += part_types(ExtractValueInst::getIndexedType(aggregate, i)).size();
      aggregate = ExtractValueInst::getIndexedType(aggregate, index);
    }
    return count;
  }

  Parts choose(Value* condition, PartsView chosen, PartsView other) {
    Parts result;
    for (const auto [a, b] : zip(chosen, other)) result.push_back(builder_.CreateSelect(condition, a, b));
    return result;
  }

  Value* is_index(Value* index, unsigned i) {
    return builder_.CreateICmpEQ(builder_.CreateZExtOrTrunc(index, builder_.getInt32Ty()),
                                 builder_.getInt32(i));
  }

  Parts split(Instruction& original) {
    Type* type = original.getType();
    Parts result;
    if (auto* phi = dyn_cast<PHINode>(&original)) {
      for (Type* part : part_types(type)) result.push_back(phis_.add(*phi, part));
      return result;
    }
    Value* first = original.getOperand(0);
    if (isa<FreezeInst>(original)) {
      for (Value* part : parts_of(first)) result.push_back(builder_.CreateFreeze(part));
      return result;
    }
    if (isa<BitCastInst>(original)) return reinterpret(builder_, parts_of(first), 0, type);
    if (isa<LoadInst, StoreInst>(original)) {
      if (isa<StoreInst>(original)) result = parts_of(first);
      size_t next = 0;
      access(original, accessed_type(original), 0, result, next);
      return isa<LoadInst>(original) ? result : Parts{};
    }
    if (const auto* extract = dyn_cast<ExtractValueInst>(&original))
      return Parts(
          PartsView(parts_of(first))
              .slice(parts_before(first->getType(), extract->getIndices()), part_types(type).size()));
    if (const auto* insert = dyn_cast<InsertValueInst>(&original)) {
      result = parts_of(first);
      copy(parts_of(original.getOperand(1)), result.begin() + parts_before(type, insert->getIndices()));
      return result;
    }
    if (isa<ExtractElementInst>(original)) {
      result = element_of(first, 0);
      for (unsigned i = 1; i < element_count(first); ++i)
        result = choose(is_index(original.getOperand(1), i), element_of(first, i), result);
      return result;
    }
    for (unsigned i = 0; i < element_count(&original); ++i) append_range(result, split_element(original, i));
    return result;
  }

  Parts split_element(Instruction& original, unsigned i) {
    const auto operand = [&](unsigned n) { return element_of(original.getOperand(n), i); };
    if (isa<SelectInst>(original)) return choose(operand(0)[0], operand(1), operand(2));
    if (isa<InsertElementInst>(original))
      return choose(is_index(original.getOperand(2), i), operand(1), operand(0));
    if (const auto* shuffle = dyn_cast<ShuffleVectorInst>(&original)) {
      const unsigned source = std::max(shuffle->getMaskValue(i), 0);
      const unsigned count = element_count(original.getOperand(0));
      return element_of(original.getOperand(source / count), source % count);
    }
    if (is_wide(original.getType()) || is_wide(original.getOperand(0)->getType()))
      return emit_wide(builder_, original, operand(0), original.getNumOperands() > 1 ? operand(1) : Parts{});
    Instruction* scalar = original.clone();
    scalar->mutateType(original.getType()->getScalarType());
    for (Use& use : scalar->operands()) use.set(operand(use.getOperandNo())[0]);
    return {builder_.Insert(scalar)};
  }

  /// The type of the next piece of an access that has `bytes` left.
  Type* piece_type(const Instruction& original, unsigned space, uint64_t bytes, Align alignment) {
    if (original.isAtomic()) return builder_.getIntNTy(8 * bytes);
    const bool is_buffer = !has_offsets(space);
    uint64_t size = std::min<uint64_t>(
        bit_floor(bytes), is_buffer || (space == local_space && traits_.explicit_layout) ? 16 : 4);
    // A vector in a buffer need only be aligned for its words.
    if (!is_buffer || alignment < 4) size = std::min(size, alignment.value());
    if (size <= 4) return builder_.getIntNTy(8 * size);
    return FixedVectorType::get(builder_.getInt32Ty(), size / 4);
  }

  /// Loads a value at an offset from the original's address, and appends its parts. Or stores it from the
  /// parts that start at `next`.
  void access(Instruction& original, Type* type, uint64_t offset, Parts& parts, size_t& next) {
    if (auto* record = dyn_cast<StructType>(type)) {
      for (const auto [field, start] :
           zip(record->elements(), layout_.getStructLayout(record)->getMemberOffsets()))
        access(original, field, offset + start, parts, next);
      return;
    }
    if (type->isArrayTy()) {
      for (uint64_t i = 0; i < type->getArrayNumElements(); ++i)
        access(original, type->getArrayElementType(),
               offset + i * layout_.getTypeAllocSize(type->getArrayElementType()), parts, next);
      return;
    }
    const bool stores = isa<StoreInst>(original);
    Parts bits;
    if (stores) bits = Parts(PartsView(parts).slice(next, part_types(type).size()));
    next += bits.size();
    const uint64_t bytes = layout_.getTypeStoreSize(type);
    for (uint64_t done = 0; done < bytes;) {
      const Align alignment = commonAlignment(getLoadStoreAlignment(&original), offset + done);
      Type* piece = piece_type(original, getLoadStoreAddressSpace(&original), bytes - done, alignment);
      Value* stored =
          stores ? assemble(reinterpret(builder_, bits, static_cast<int64_t>(8 * done), piece), piece)
                 : nullptr;
      Instruction* copy = access_piece(original, piece, offset + done, alignment, stored);
      if (!stores) append_range(bits, elements_of(copy));
      done += layout_.getTypeStoreSize(piece);
    }
    if (!stores) append_range(parts, reinterpret(builder_, bits, 0, type));
  }

  Value* assemble(PartsView elements, Type* piece) {
    if (!piece->isVectorTy()) return elements[0];
    Value* vector = Constant::getNullValue(piece);
    for (const auto [i, element] : enumerate(elements))
      vector = builder_.CreateInsertElement(vector, element, i);
    return vector;
  }

  Instruction* access_piece(Instruction& original, Type* piece, uint64_t offset, Align alignment,
                            Value* stored) {
    Value* address =
        builder_.CreateConstGEP1_64(builder_.getInt8Ty(), getLoadStorePointerOperand(&original), offset);
    if (stored) {
      StoreInst* store = builder_.CreateAlignedStore(stored, address, alignment, original.isVolatile());
      store->setAtomic(cast<StoreInst>(original).getOrdering());
      return store;
    }
    LoadInst* load = builder_.CreateAlignedLoad(piece, address, alignment, original.isVolatile());
    load->setAtomic(cast<LoadInst>(original).getOrdering());
    load->copyMetadata(original, LLVMContext::MD_invariant_load);
    return load;
  }

  Function& function_;
  const DataLayout& layout_;
  const Traits& traits_;
  FoldingBuilder builder_;
  DenseMap<const Value*, Parts> parts_;
  NewPhis phis_;
  SmallVector<Instruction*> replaced_;
};

}  // namespace

void split_values(Function& entry, const Traits& traits) {
  removeUnreachableBlocks(entry);
  expand_constant_expressions(entry);
  Splitter(entry, traits).run();
}

}  // namespace weft::vulkan

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/Operator.h>

#include "compiler/ir/editing.h"
#include "compiler/ir/error.h"
#include "compiler/ir/llvm_compat.h"
#include "compiler/vulkan/lower/addresses.h"
#include "compiler/vulkan/lower/native.h"
#include "compiler/vulkan/lower/parts.h"
#include "compiler/vulkan/lower/passes.h"
#include "compiler/vulkan/lower/private_arrays.h"

namespace weft::vulkan {

using namespace llvm;

namespace {

unsigned space_of(const Value* pointer) { return pointer->getType()->getPointerAddressSpace(); }

class PointerLowering {
 public:
  PointerLowering(Function& function, const Traits& traits, Memory& memory)
      : function_(function),
        layout_(function.getDataLayout()),
        traits_(traits),
        memory_(memory),
        private_(function, traits, memory),
        builder_(function.getContext(), InstSimplifyFolder(layout_)) {}

  void run() {
    SmallVector<Instruction*> originals;
    for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function_))
      append_range(originals, make_pointer_range(*block));
    for (Instruction* original : originals) {
      builder_.SetInsertPoint(original);
      if (address_operand(*original))
        lower_access(*original);
      else if (original->getType()->isPointerTy())
        integers_[original] = lower_pointer(*original);
      else if (isa<PtrToIntInst, ICmpInst>(original) && original->getOperand(0)->getType()->isPointerTy())
        lower_use(*original);
    }
    phis_.finish([&](Value* old, size_t) { return integer_of(old); });
    for (const auto& [pointer, integer] : integers_) pointer->dropAllReferences();
    for (const auto& [pointer, integer] : integers_) pointer->eraseFromParent();
  }

 private:
  IntegerType* integer_type(unsigned space) { return builder_.getIntNTy(has_offsets(space) ? 32 : 64); }

  Value* integer_of(Value* pointer) {
    if (auto* instruction = dyn_cast<Instruction>(pointer)) return integers_.lookup(instruction);
    return ConstantInt::get(integer_type(space_of(pointer)), isa<GlobalVariable>(pointer) ? first_offset : 0);
  }

  struct Offset {
    OffsetTerms terms;
    APInt constant;
  };

  Offset offset_of(const GetElementPtrInst& step) {
    const unsigned bits = integer_type(space_of(&step))->getBitWidth();
    Offset offset{{}, APInt(bits, 0)};
    step.collectOffset(layout_, bits, offset.terms, offset.constant);
    return offset;
  }

  Value* add_scaled(Value* sum, Value* index, const APInt& scale) {
    index = builder_.CreateSExtOrTrunc(index, sum->getType());
    return builder_.CreateAdd(sum, scale.isPowerOf2() ? builder_.CreateShl(index, scale.logBase2())
                                                      : builder_.CreateMul(index, builder_.getInt(scale)));
  }

  Value* lower_pointer(Instruction& pointer) {
    IntegerType* type = integer_type(space_of(&pointer));
    if (const auto* variable = dyn_cast<AllocaInst>(&pointer))
      return builder_.getInt32(private_.offset_of(*variable));
    if (auto* phi = dyn_cast<PHINode>(&pointer)) return phis_.add(*phi, type);
    Value* first = pointer.getOperand(0);
    if (isa<FreezeInst>(pointer)) return builder_.CreateFreeze(integer_of(first));
    if (isa<IntToPtrInst>(pointer)) return builder_.CreateZExtOrTrunc(first, type);
    if (isa<SelectInst>(pointer))
      return builder_.CreateSelect(first, integer_of(pointer.getOperand(1)),
                                   integer_of(pointer.getOperand(2)));
    if (isa<AddrSpaceCastInst>(pointer)) {
      Value* bits = builder_.CreateZExtOrTrunc(integer_of(first), type);
      if (!has_offsets(space_of(first)) || has_offsets(space_of(&pointer))) return bits;
      return builder_.CreateSelect(builder_.CreateIsNull(bits), bits,
                                   builder_.CreateOr(bits, tag_of(space_of(first)) << 32));
    }
    const auto* step = dyn_cast<GetElementPtrInst>(&pointer);
    if (!step) throw InternalError(std::string("a pointer comes from a '") + pointer.getOpcodeName() + "'");
    const Offset offset = offset_of(*step);
    Value* sum = integer_of(first);
    for (const auto& [index, scale] : offset.terms) sum = add_scaled(sum, index, scale);
    return builder_.CreateAdd(sum, builder_.getInt(offset.constant));
  }

  void lower_use(Instruction& use) {
    Value* first = integer_of(use.getOperand(0));
    const auto* comparison = dyn_cast<ICmpInst>(&use);
    Value* result =
        comparison ? builder_.CreateICmp(comparison->getPredicate(), first, integer_of(use.getOperand(1)))
                   : builder_.CreateZExtOrTrunc(first, use.getType());
    replace(use, result);
  }

  /// Divides the pointer's distance from `start` by `size`, rounding down. The terms that are multiples of
  /// `size` stay out of the division, so that the driver can see which accesses are adjacent.
  Value* index_of(Value* pointer, uint32_t start, unsigned size) {
    SmallVector<Offset> steps;
    for (; const auto* step = dyn_cast<GetElementPtrInst>(pointer); pointer = step->getOperand(0))
      steps.push_back(offset_of(*step));
    const unsigned shift = Log2_32(size);
    Value* bytes = integer_of(pointer);
    APInt constant = -APInt(32, start);
    for (const Offset& step : reverse(steps)) {
      constant += step.constant;
      for (const auto& [index, scale] : step.terms)
        if (scale.countr_zero() < shift) bytes = add_scaled(bytes, index, scale);
    }
    Value* sum =
        builder_.CreateAShr(builder_.CreateAdd(bytes, builder_.getInt(constant & (size - 1))), shift);
    constant = constant.ashr(shift);
    if (isa<ConstantInt>(sum))
      constant += cast<ConstantInt>(std::exchange(sum, builder_.getInt32(0)))->getValue();
    for (const Offset& step : reverse(steps)) {
      for (const auto& [index, scale] : step.terms)
        if (scale.countr_zero() >= shift) sum = add_scaled(sum, index, scale.ashr(shift));
    }
    return builder_.CreateAdd(sum, builder_.getInt(constant));
  }

  uint32_t local_array(Type* element) {
    const auto found = find_if(memory_.arrays, [&](const Memory::Array& array) {
      return array.space == local_space && array.element == element;
    });
    if (found != memory_.arrays.end()) return found - memory_.arrays.begin();
    memory_.arrays.push_back({local_space, element});
    return memory_.arrays.size() - 1;
  }

  void lower_access(Instruction& access) {
    Use& address = *address_operand(access);
    Value* pointer = address.get();
    const unsigned space = space_of(pointer);
    Type* type = accessed_type(access);
    if (type->isPointerTy()) throw ProgramError("Vulkan cannot compare and swap a pointer");
    Type* unit = type;  // What the memory can be accessed as.
    if (has_offsets(space)) {
      if (space == local_space && !traits_.explicit_layout) unit = builder_.getInt32Ty();
      const auto [array, start] = space == local_space ? PrivateArrays::Place{local_array(unit), first_offset}
                                                       : private_.place_of(pointer);
      unit = memory_.arrays[array].element;
      Value* index = index_of(pointer, start, layout_.getTypeStoreSize(unit));
      address.set(Native{Native::Kind::element, array, {index}}.emit(builder_, pointer->getType()));
    } else {
      Value* bytes = integer_of(pointer);
      if (!traits_.narrow_memory && layout_.getTypeStoreSize(type) < 4) {
        unit = builder_.getInt32Ty();
        bytes = builder_.CreateAnd(bytes, ~uint64_t{3});
      }
      address.set(Native{Native::Kind::address, 0, {bytes}}.emit(builder_, builder_.getPtrTy(global_space)));
    }
    if (unit != type) access_within(access, cast<IntegerType>(unit), integer_of(pointer));
  }

  /// Replaces a narrow load or store with accesses to the unit that holds it.
  void access_within(Instruction& access, IntegerType* unit, Value* byte_address) {
    Value* address = getLoadStorePointerOperand(&access);
    const Align alignment(unit->getBitWidth() / 8);
    Value* shift = builder_.CreateShl(
        builder_.CreateAnd(builder_.CreateTrunc(byte_address, unit), alignment.value() - 1), 3);
    const auto load = [&] {
      return builder_.CreateAlignedLoad(unit, address, alignment, access.isVolatile());
    };
    if (isa<LoadInst>(access)) {
      LoadInst* whole = load();
      whole->copyMetadata(access, LLVMContext::MD_invariant_load);
      return replace(access, builder_.CreateTrunc(builder_.CreateLShr(whole, shift), access.getType()));
    }
    const auto in_place = [&](Value* narrow) {
      return builder_.CreateShl(builder_.CreateZExt(narrow, unit), shift);
    };
    Value* bits = in_place(access.getOperand(0));
    Value* others = builder_.CreateNot(in_place(Constant::getAllOnesValue(accessed_type(access))));
    if (space_of(address) == private_space) {
      builder_.CreateAlignedStore(builder_.CreateOr(builder_.CreateAnd(load(), others), bits), address,
                                  alignment, access.isVolatile());
    } else {
      // Other work-items may be writing the other bytes. If they write the same value to this one, then
      // neither step undoes theirs.
      builder_.CreateAtomicRMW(AtomicRMWInst::And, address, builder_.CreateOr(others, bits), alignment,
                               AtomicOrdering::Monotonic);
      builder_.CreateAtomicRMW(AtomicRMWInst::Or, address, bits, alignment, AtomicOrdering::Monotonic);
    }
    access.eraseFromParent();
  }

  Function& function_;
  const DataLayout& layout_;
  const Traits& traits_;
  Memory& memory_;
  PrivateArrays private_;
  FoldingBuilder builder_;
  NewPhis phis_;
  MapVector<Instruction*, WeakTrackingVH> integers_;
};

}  // namespace

Memory lower_pointers(Function& entry, const Traits& traits) {
  expand_constant_expressions(entry);
  Memory memory;
  PointerLowering(entry, traits, memory).run();
  return memory;
}

void keep_pointers_at_accesses(Function& entry) {
  for (Instruction& access : instructions(entry)) {
    Use* address = address_operand(access);
    if (!address) continue;
    auto* shared = cast<Instruction>(address->get());
    address->set(IRBuilder<>(&access).Insert(shared->clone()));
    if (shared->use_empty()) shared->eraseFromParent();
  }
}

}  // namespace weft::vulkan

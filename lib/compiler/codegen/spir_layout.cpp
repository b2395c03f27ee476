#include "compiler/codegen/spir_layout.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace weft {
namespace {

class LayoutPinner {
 public:
  LayoutPinner(llvm::Module& module, const llvm::DataLayout& native)
      : module_(module), spir_(module.getDataLayout()), native_(native) {}

  void run() {
    for (llvm::Function& function : module_) {
      function.setAttributes(pinned(function.getAttributes(), function.arg_size()));
      for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
        pin(instruction);
      }
    }
    for (llvm::GlobalVariable& variable : llvm::make_early_inc_range(module_.globals())) pin(variable);
  }

 private:
  bool differs(llvm::Type* type) const {
    if (!type->isSized()) return false;
    if (spir_.getTypeAllocSize(type) != native_.getTypeAllocSize(type)) return true;
    if (auto* record = llvm::dyn_cast<llvm::StructType>(type)) {
      if (spir_.getStructLayout(record)->getMemberOffsets() !=
          native_.getStructLayout(record)->getMemberOffsets()) {
        return true;
      }
    }
    return llvm::any_of(type->subtypes(), [&](llvm::Type* part) { return differs(part); });
  }

  llvm::Type* bytes(uint64_t count) const {
    return llvm::ArrayType::get(llvm::Type::getInt8Ty(module_.getContext()), count);
  }

  llvm::Type* pinned(llvm::Type* type) const {
    return differs(type) ? bytes(spir_.getTypeAllocSize(type)) : type;
  }

  llvm::AttributeList pinned(llvm::AttributeList attributes, unsigned parameter_count) const {
    for (unsigned i = 0; i < parameter_count; ++i) {
      for (const auto kind : {llvm::Attribute::ByVal, llvm::Attribute::StructRet}) {
        if (!attributes.hasParamAttr(i, kind)) continue;
        attributes = attributes.replaceAttributeTypeAtIndex(
            module_.getContext(), llvm::AttributeList::FirstArgIndex + i, kind,
            pinned(attributes.getParamAttr(i, kind).getValueAsType()));
      }
    }
    return attributes;
  }

  /// Returns the constant as a packed struct with explicit padding, if the two layouts differ on its type.
  llvm::Constant* pinned(llvm::Constant* value) const {
    llvm::Type* type = value->getType();
    if (!differs(type)) return value;
    if (llvm::isa<llvm::UndefValue>(value)) return llvm::UndefValue::get(pinned(type));
    if (value->isNullValue()) return llvm::Constant::getNullValue(pinned(type));

    std::vector<llvm::Constant*> parts;
    uint64_t end = 0;
    const auto pad_to = [&](uint64_t offset) {
      if (offset > end) parts.push_back(llvm::Constant::getNullValue(bytes(offset - end)));
    };
    for (unsigned i = 0; llvm::Constant* part = value->getAggregateElement(i); ++i) {
      const uint64_t size = spir_.getTypeAllocSize(part->getType());
      const uint64_t offset = offset_of_part(type, i);
      pad_to(offset);
      parts.push_back(pinned(part));
      end = offset + size;
    }
    pad_to(spir_.getTypeAllocSize(type));
    return llvm::ConstantStruct::getAnon(parts, /*Packed=*/true);
  }

  uint64_t offset_of_part(llvm::Type* type, unsigned index) const {
    auto* record = llvm::dyn_cast<llvm::StructType>(type);
    return record != nullptr ? spir_.getStructLayout(record)->getElementOffset(index).getFixedValue()
                             : index * spir_.getTypeAllocSize(type->getContainedType(0)).getFixedValue();
  }

  /// Replaces a load or a store of a whole struct or array with one for each of its parts.
  void split(llvm::Instruction& access) const {
    llvm::IRBuilder<> builder(&access);
    llvm::Type* type = llvm::getLoadStoreType(&access);
    auto* store = llvm::dyn_cast<llvm::StoreInst>(&access);
    llvm::Value* loaded = llvm::PoisonValue::get(type);
    for (unsigned i = 0; llvm::Type* part = llvm::ExtractValueInst::getIndexedType(type, i); ++i) {
      const uint64_t offset = offset_of_part(type, i);
      llvm::Value* address =
          builder.CreateConstGEP1_64(builder.getInt8Ty(), llvm::getLoadStorePointerOperand(&access), offset);
      const llvm::Align alignment = llvm::commonAlignment(llvm::getLoadStoreAlignment(&access), offset);
      llvm::Instruction* piece = nullptr;
      if (store != nullptr) {
        piece = builder.CreateAlignedStore(builder.CreateExtractValue(store->getValueOperand(), i), address,
                                           alignment, access.isVolatile());
      } else {
        piece = builder.CreateAlignedLoad(part, address, alignment, access.isVolatile());
        loaded = builder.CreateInsertValue(loaded, piece, i);
      }
      pin(*piece);
    }
    if (store == nullptr) access.replaceAllUsesWith(loaded);
    access.eraseFromParent();
  }

  void pin(llvm::Instruction& instruction) const {
    // Constant folding turns a constant GEP into a byte offset.
    for (llvm::Use& operand : instruction.operands()) {
      if (auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(operand)) {
        operand.set(llvm::ConstantFoldConstant(expression, spir_));
      }
    }
    if (auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
      variable->setAllocatedType(pinned(variable->getAllocatedType()));
    } else if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
      call->setAttributes(pinned(call->getAttributes(), call->arg_size()));
    } else if (auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction);
               address != nullptr && differs(address->getSourceElementType())) {
      llvm::IRBuilder<> builder(address);
      llvm::Value* offset = llvm::emitGEPOffset(&builder, spir_, address);
      address->replaceAllUsesWith(
          builder.CreatePtrAdd(address->getPointerOperand(), offset, "", address->getNoWrapFlags()));
      address->eraseFromParent();
    } else if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction)) {
      llvm::Type* type = llvm::getLoadStoreType(&instruction);
      if (type->isAggregateType() && differs(type)) split(instruction);
    }
  }

  void pin(llvm::GlobalVariable& variable) const {
    if (!variable.hasInitializer()) return;
    variable.setAlignment(variable.getPointerAlignment(spir_));
    if (!differs(variable.getValueType())) return;
    llvm::Constant* value = pinned(variable.getInitializer());
    auto* replacement =
        new llvm::GlobalVariable(module_, value->getType(), variable.isConstant(), variable.getLinkage(),
                                 value, "", &variable, {}, variable.getAddressSpace());
    replacement->copyAttributesFrom(&variable);
    replacement->takeName(&variable);
    variable.replaceAllUsesWith(replacement);
    variable.eraseFromParent();
  }

  llvm::Module& module_;
  const llvm::DataLayout& spir_;
  const llvm::DataLayout& native_;
};

}  // namespace

void change_layout_keeping_offsets(llvm::Module& module, const llvm::DataLayout& native) {
  LayoutPinner(module, native).run();
  module.setDataLayout(native);
}

}  // namespace weft

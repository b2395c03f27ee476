#include <llvm/IR/Operator.h>
#include <llvm/IR/ReplaceConstant.h>

#include "compiler/ir/editing.h"
#include "compiler/ir/error.h"
#include "compiler/ir/primitives.h"
#include "compiler/item/passes.h"
#include "compiler/simt/passes.h"
#include "compiler/vulkan/lower/addresses.h"
#include "compiler/vulkan/lower/passes.h"

namespace weft::vulkan {

using namespace llvm;

namespace {

/// Lays out the constant variables in Shader::constants.
class ConstantBlock {
 public:
  ConstantBlock(Module& module, Shader& shader) : layout_(module.getDataLayout()), shader_(shader) {
    for (GlobalVariable& variable : module.globals()) {
      if (variable.getAddressSpace() == local_space) continue;
      if (variable.getAddressSpace() == private_space || !variable.hasInitializer())
        throw ProgramError("Vulkan has no place for the variable '" + variable.getName().str() + "'");
      const Align alignment = layout_.getPreferredAlign(&variable);
      const uint64_t offset = offsets_[&variable] = alignTo(shader.constants.size(), alignment);
      shader.constants.resize(offset +
                              std::max<uint64_t>(layout_.getTypeAllocSize(variable.getValueType()), 1));
      shader.constants_alignment = std::max(shader.constants_alignment, alignment.value());
    }
    for (const auto& [variable, offset] : offsets_) write(*variable->getInitializer(), offset);
  }

  void replace_variables(Function& entry) {
    for (const auto& [variable, offset] : offsets_) variable->setInitializer(nullptr);
    for (const auto& [variable, offset] : offsets_) {
      variable->removeDeadConstantUsers();
      convertUsersOfConstantsToInstructions(variable);
      IRBuilder<> builder(&entry.getEntryBlock(), entry.getEntryBlock().begin());
      Value* field =
          builder.CreateConstGEP1_64(builder.getInt8Ty(), entry.getArg(0), offsetof(InputHeader, constants));
      variable->replaceAllUsesWith(builder.CreateConstGEP1_64(
          builder.getInt8Ty(), builder.CreateLoad(variable->getType(), field), offset));
      variable->eraseFromParent();
    }
  }

 private:
  void write_bits(const APInt& bits, uint64_t offset) {
    StoreIntToMemory(bits, &shader_.constants[offset], divideCeil(bits.getBitWidth(), 8));
  }

  void write(Constant& value, uint64_t offset) {
    Type* type = value.getType();
    if (value.isNullValue() || isa<UndefValue>(value)) return;
    if (auto* record = dyn_cast<StructType>(type)) {
      for (const auto [i, field] : enumerate(layout_.getStructLayout(record)->getMemberOffsets()))
        write(*value.getAggregateElement(i), offset + field);
    } else if (type->isArrayTy() || type->isVectorTy()) {
      const uint64_t stride = layout_.getTypeAllocSize(type->getContainedType(0));
      for (unsigned i = 0; Constant* element = value.getAggregateElement(i); ++i)
        write(*element, offset + i * stride);
    } else if (const auto* integer = dyn_cast<ConstantInt>(&value)) {
      write_bits(integer->getValue(), offset);
    } else if (const auto* real = dyn_cast<ConstantFP>(&value)) {
      write_bits(real->getValue().bitcastToAPInt(), offset);
    } else {
      write_bits(APInt(64, evaluate(value, offset)), offset);
    }
  }

  /// Evaluates an address that is stored at `place`, and records whether it needs relocating.
  uint64_t evaluate(Constant& value, uint64_t place) {
    if (value.isNullValue()) return 0;
    if (const auto* integer = dyn_cast<ConstantInt>(&value)) return integer->getZExtValue();
    if (auto* variable = dyn_cast<GlobalVariable>(&value); variable && offsets_.contains(variable)) {
      shader_.relocations.push_back(place);
      return offsets_[variable];
    }
    const auto* expression = dyn_cast<ConstantExpr>(&value);
    if (expression && layout_.getTypeSizeInBits(value.getType()) == 64) {
      if (expression->isCast()) return evaluate(*expression->getOperand(0), place);
      if (expression->getOpcode() == Instruction::Add)
        return evaluate(*expression->getOperand(0), place) + evaluate(*expression->getOperand(1), place);
      if (const auto* step = dyn_cast<GEPOperator>(expression)) {
        APInt distance(layout_.getIndexTypeSizeInBits(value.getType()), 0);
        if (step->accumulateConstantOffset(layout_, distance))
          return evaluate(*expression->getOperand(0), place) + distance.getSExtValue();
      }
    }
    throw ProgramError("a constant variable's initialiser cannot be computed when the kernel is loaded");
  }

  const DataLayout& layout_;
  Shader& shader_;
  MapVector<GlobalVariable*, uint64_t> offsets_;
};

}  // namespace

Function& build_entry(Function& item, const KernelSignature& signature, uint64_t group_scratch_bytes,
                      Shader& shader) {
  Module& module = *item.getParent();
  IRBuilder<> builder(module.getContext());
  place_local_variables(item, memory_alignment);
  Type* bytes = ArrayType::get(builder.getInt8Ty(), 0);
  auto* local_memory = new GlobalVariable(module, bytes, false, GlobalValue::ExternalLinkage, nullptr,
                                          "local_memory", nullptr, GlobalValue::NotThreadLocal, local_space);
  local_memory->setAlignment(Align(memory_alignment));
  for (CallInst* call : calls_to(item, Primitive::group_scratch)) {
    shader.reserved_local_bytes = alignTo(group_scratch_bytes, memory_alignment);
    replace(*call, local_memory);
  }
  Value* own_memory =
      builder.CreateConstGEP1_32(builder.getInt8Ty(), local_memory, shader.reserved_local_bytes);
  for (CallInst* call : calls_to(item, Primitive::local_memory)) replace(*call, own_memory);

  Function& entry =
      *Function::Create(FunctionType::get(builder.getVoidTy(), builder.getPtrTy(constant_space), false),
                        GlobalValue::ExternalLinkage, "main", module);
  Argument* inputs = entry.getArg(0);
  builder.SetInsertPoint(&item.getEntryBlock(), item.getEntryBlock().begin());
  Value* arguments = builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), inputs, sizeof(InputHeader));
  move_into_entry(item, entry, signature,
                  {.record = inputs, .arguments = arguments, .local_memory = own_memory});
  cast<Instruction>(arguments)->moveBefore(entry.getEntryBlock(), entry.getEntryBlock().begin());
  ConstantBlock(module, shader).replace_variables(entry);
  return entry;
}

}  // namespace weft::vulkan

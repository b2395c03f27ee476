#include "compiler/program/program_variables.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>

#include "compiler/ir/address_spaces.h"
#include "compiler/program/indirect_code.h"
#include "compiler/program/primitive_call.h"

namespace weft {
namespace {

struct VariableBlock {
  llvm::MapVector<const llvm::GlobalVariable*, uint64_t> offsets;
  uint64_t bytes = 0;
  llvm::Align alignment;

  /// True if a constant contains an address within the block, which is known only at run time.
  bool is_named_by(const llvm::Constant& constant) const {
    if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&constant))
      return offsets.contains(variable);
    return !llvm::isa<llvm::GlobalValue>(constant) &&
           llvm::any_of(constant.operands(), [&](const llvm::Use& operand) {
             return is_named_by(*llvm::cast<llvm::Constant>(operand));
           });
  }
};

/// Constant variables stay in the module, where the optimiser can read them, unless they point into the
/// block.
VariableBlock lay_out_block(const llvm::Module& module) {
  const llvm::DataLayout& layout = module.getDataLayout();
  VariableBlock block;
  for (bool grew = true; grew;) {
    grew = false;
    for (const llvm::GlobalVariable& variable : module.globals()) {
      if (!variable.hasInitializer() || block.offsets.contains(&variable)) continue;
      const bool is_mutable = variable.getAddressSpace() == global_space && !variable.isConstant();
      if (!is_mutable && !block.is_named_by(*variable.getInitializer())) continue;
      const uint64_t offset = llvm::alignTo(block.bytes, variable.getPointerAlignment(layout));
      block.offsets[&variable] = offset;
      block.bytes = offset + std::max<uint64_t>(layout.getTypeAllocSize(variable.getValueType()), 1);
      block.alignment = std::max(block.alignment, variable.getPointerAlignment(layout));
      grew = true;
    }
  }
  return block;
}

/// Emits the stores that write `value` to zeroed memory.
void write_initial_value(llvm::IRBuilder<>& builder, const VariableBlock& block, llvm::Value* address,
                         llvm::Constant* value) {
  if (value->isNullValue() || llvm::isa<llvm::UndefValue>(value)) return;
  llvm::Module& module = *builder.GetInsertBlock()->getModule();
  llvm::Type* type = value->getType();
  if (!type->isAggregateType()) {
    builder.CreateAlignedStore(value, address, llvm::Align(1));
  } else if (block.is_named_by(*value)) {
    for (unsigned i = 0; i < value->getNumOperands(); ++i) {
      write_initial_value(builder, block, builder.CreateConstGEP2_32(type, address, 0, i),
                          value->getAggregateElement(i));
    }
  } else {
    auto* original =
        new llvm::GlobalVariable(module, type, /*isConstant=*/true, llvm::GlobalValue::PrivateLinkage, value,
                                 "initial", nullptr, {}, constant_space);
    builder.CreateMemCpy(address, {}, original, {}, module.getDataLayout().getTypeAllocSize(type));
  }
}

void define_initializer(llvm::Module& module, const VariableBlock& block,
                        const std::vector<llvm::GlobalVariable*>& variables) {
  llvm::IRBuilder<> builder(module.getContext());
  auto* kernel =
      llvm::Function::Create(llvm::FunctionType::get(builder.getVoidTy(), false),
                             llvm::GlobalValue::ExternalLinkage, variable_initializer_kernel, module);
  kernel->setCallingConv(llvm::CallingConv::SPIR_KERNEL);
  kernel->setDoesNotThrow();
  builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", kernel));
  // Store through the block's address. LLVM would delete a store to a constant variable's own address.
  llvm::Value* start = call_address_primitive(builder, "__weft_program_variables");
  for (llvm::GlobalVariable* variable : variables) {
    llvm::Value* address =
        builder.CreateConstGEP1_64(builder.getInt8Ty(), start, block.offsets.lookup(variable));
    write_initial_value(builder, block, address, variable->getInitializer());
    variable->setInitializer(nullptr);
  }
  for (llvm::Function& function : module) {
    if (!is_constructor(function)) continue;
    function.setCallingConv(builder.CreateCall(&function)->getCallingConv());
  }
  builder.CreateRetVoid();
}

/// Replaces a variable with its address in the block. Every use must be an instruction's operand.
void move_to_block(llvm::GlobalVariable& variable, uint64_t offset) {
  llvm::DenseMap<llvm::Function*, llvm::Value*> addresses;
  for (llvm::Use& use : llvm::make_early_inc_range(variable.uses())) {
    llvm::Function* function = llvm::cast<llvm::Instruction>(use.getUser())->getFunction();
    llvm::Value*& address = addresses[function];
    if (address == nullptr) {
      llvm::IRBuilder<> builder(&function->getEntryBlock(),
                                function->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      address = builder.CreateConstInBoundsGEP1_64(
          builder.getInt8Ty(), call_address_primitive(builder, "__weft_program_variables"), offset);
      address = builder.CreateAddrSpaceCast(address, variable.getType());
    }
    use.set(address);
  }
  variable.eraseFromParent();
}

}  // namespace

void describe_program_variables(const llvm::Module& module, ProgramSignature& signature) {
  const VariableBlock block = lay_out_block(module);
  signature.variable_bytes = block.bytes;
  signature.variable_alignment = block.alignment.value();
}

void lower_program_variables(llvm::Module& module) {
  const VariableBlock block = lay_out_block(module);
  std::vector<llvm::GlobalVariable*> variables;
  for (llvm::GlobalVariable& variable : module.globals()) {
    if (block.offsets.contains(&variable)) variables.push_back(&variable);
  }
  if (variables.empty()) return;

  define_initializer(module, block, variables);
  llvm::convertUsersOfConstantsToInstructions(
      std::vector<llvm::Constant*>(variables.begin(), variables.end()));
  for (llvm::GlobalVariable* variable : variables) move_to_block(*variable, block.offsets.lookup(variable));
}

}  // namespace weft

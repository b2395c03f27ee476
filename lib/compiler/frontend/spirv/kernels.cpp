// Entry points, with the metadata that Clang gives kernels.
#include "compiler/frontend/spirv/reader.h"

namespace weft::spirv {
namespace {

using spv::FunctionParameterAttribute;

struct ArgumentFacts {
  std::string name;
  std::string type;
  std::string qualifiers;
  std::string access = "none";
};

ArgumentFacts facts_of(const Reader& reader, const Statement& parameter, const llvm::Argument& argument) {
  const Binary& binary = reader.binary;
  const bool is_pointer = argument.getType()->isPointerTy();
  llvm::Type* type = is_pointer ? reader.pointee(parameter.type) : argument.getType();
  const bool is_unsigned = has_attribute(binary, parameter.result, FunctionParameterAttribute::Zext);
  ArgumentFacts facts{binary.name(parameter.result).str(),
                      opencl_name(type, is_unsigned ? Sign::is_unsigned : Sign::is_signed)};
  if (facts.name.empty()) facts.name = "arg" + std::to_string(argument.getArgNo());
  if (is_pointer && !argument.hasByValAttr()) {
    facts.type += "*";
    if (has_attribute(binary, parameter.result, FunctionParameterAttribute::NoWrite) ||
        argument.getType()->getPointerAddressSpace() == constant_space)
      facts.qualifiers += "const ";
    if (has_attribute(binary, parameter.result, FunctionParameterAttribute::NoAlias) ||
        binary.has(parameter.result, Decoration::Restrict))
      facts.qualifiers += "restrict ";
    if (binary.has(parameter.result, Decoration::Volatile)) facts.qualifiers += "volatile";
  } else if (const auto* opaque = llvm::dyn_cast<llvm::TargetExtType>(type);
             opaque && opaque->getNumIntParameters() != 0) {
    facts.access = std::array{"read_only", "write_only", "read_write"}.at(opaque->int_params().back());
  }
  return facts;
}

void describe_arguments(const Reader& reader, Id function, llvm::Function& kernel) {
  std::vector<ArgumentFacts> all;
  for (const auto [parameter, argument] :
       llvm::zip(parameters_of(reader.binary.definition(function)), kernel.args()))
    all.push_back(facts_of(reader, *parameter, argument));
  for (const auto& [kind, fact] : {std::pair{"kernel_arg_name", &ArgumentFacts::name},
                                   {"kernel_arg_type", &ArgumentFacts::type},
                                   {"kernel_arg_base_type", &ArgumentFacts::type},
                                   {"kernel_arg_type_qual", &ArgumentFacts::qualifiers},
                                   {"kernel_arg_access_qual", &ArgumentFacts::access}}) {
    llvm::SmallVector<llvm::Metadata*> texts;
    for (const ArgumentFacts& facts : all)
      texts.push_back(llvm::MDString::get(kernel.getContext(), facts.*fact));
    kernel.setMetadata(kind, llvm::MDNode::get(kernel.getContext(), texts));
  }
}

/// Applies an execution mode. Those not handled here are permissions or hints that Weft does not use.
void apply_mode(Reader& reader, const Statement& mode, llvm::Function& kernel) {
  const char* attribute = nullptr;
  switch (spv::ExecutionMode{mode[1]}) {
    case spv::ExecutionMode::LocalSize:
    case spv::ExecutionMode::LocalSizeId: attribute = "reqd_work_group_size"; break;
    case spv::ExecutionMode::SubgroupSize: attribute = "intel_reqd_sub_group_size"; break;
    case spv::ExecutionMode::SubgroupsPerWorkgroup:
    case spv::ExecutionMode::SubgroupsPerWorkgroupId: attribute = "required_num_sub_groups"; break;
    default: return;
  }
  llvm::SmallVector<llvm::Metadata*> numbers;
  for (const uint32_t word : mode.operands.drop_front(2)) {
    const uint64_t number = mode.opcode == Op::OpExecutionModeId ? reader.number(word) : word;
    numbers.push_back(llvm::ConstantAsMetadata::get(reader.builder.getInt32(number)));
  }
  kernel.setMetadata(attribute, llvm::MDNode::get(kernel.getContext(), numbers));
}

}  // namespace

llvm::Function* wrap_as_kernel(Reader& reader, Id function, const llvm::Twine& name) {
  auto* body = llvm::cast<llvm::Function>(reader.value(function));
  if (llvm::GlobalValue* namesake = reader.module.getNamedValue(name.str())) {
    if (namesake->isDeclaration())
      throw ProgramError("the kernel '" + name.str() + "' has the name of an import");
    namesake->setName(name + ".body");
    namesake->setLinkage(llvm::GlobalValue::InternalLinkage);
  }
  auto* kernel = llvm::Function::Create(body->getFunctionType(), llvm::GlobalValue::ExternalLinkage, name,
                                        reader.module);
  kernel->setCallingConv(llvm::CallingConv::SPIR_KERNEL);
  kernel->setAttributes(body->getAttributes());
  kernel->addFnAttr("uniform-work-group-size", "false");

  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(kernel->getContext(), "", kernel));
  llvm::CallInst* call =
      builder.CreateCall(body, llvm::SmallVector<llvm::Value*>(llvm::make_pointer_range(kernel->args())));
  call->setCallingConv(body->getCallingConv());
  call->setAttributes(body->getAttributes());
  builder.CreateRetVoid();
  return kernel;
}

void define_kernels(Reader& reader) {
  const std::vector<Statement>& statements = reader.binary.statements();
  for (const Statement& entry : statements) {
    if (entry.opcode != Op::OpEntryPoint) continue;
    llvm::Function& kernel = *wrap_as_kernel(reader, entry[1], string_at(entry.operands.drop_front(2)));
    describe_arguments(reader, entry[1], kernel);
    for (const Statement& mode : statements) {
      if (mode.opcode == Op::OpFunction) break;
      if ((mode.opcode == Op::OpExecutionMode || mode.opcode == Op::OpExecutionModeId) && mode[0] == entry[1])
        apply_mode(reader, mode, kernel);
    }
  }
}

}  // namespace weft::spirv

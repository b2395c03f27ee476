#include "compiler/frontend/spirv/reader.h"

#include <llvm/IR/Verifier.h>

#include "compiler/frontend/spirv/lines.h"
#include "compiler/frontend/spirv/spirv.h"
#include "compiler/ir/llvm_compat.h"

namespace weft {
namespace spirv {
namespace {

/// Statements that emit no code: the declarations that Binary and define_kernels handle, and hints.
constexpr Op without_code[] = {
    Op::OpCapability,
    Op::OpExtension,
    Op::OpExtInstImport,
    Op::OpMemoryModel,
    Op::OpEntryPoint,
    Op::OpExecutionMode,
    Op::OpExecutionModeId,
    Op::OpName,
    Op::OpDecorate,
    Op::OpDecorateId,
    Op::OpDecorationGroup,
    Op::OpGroupDecorate,
    Op::OpDecorateString,
    Op::OpMemberDecorate,
    Op::OpMemberName,
    Op::OpMemberDecorateString,
    Op::OpNop,
    Op::OpSource,
    Op::OpSourceContinued,
    Op::OpSourceExtension,
    Op::OpString,
    Op::OpLine,
    Op::OpNoLine,
    Op::OpModuleProcessed,
    Op::OpSelectionMerge,
    Op::OpLifetimeStart,
    Op::OpLifetimeStop,
    Op::OpGroupMemberDecorate,
    Op::OpAssumeTrueKHR,
};

Rules all_rules() {
  Rules rules;
  for (const Op opcode : without_code) rules[opcode] = [](Reader&, const Statement&) { return nullptr; };
  for (const auto add :
       {add_arithmetic_rules, add_atomic_rules, add_composite_rules, add_constant_rules, add_conversion_rules,
        add_enqueue_rules, add_function_rules, add_group_rules, add_image_rules, add_memory_rules,
        add_opencl_std_rules, add_pipe_rules, add_type_rules})
    add(rules);
  return rules;
}

std::string spelled_id(Id id) { return "%" + std::to_string(id); }

}  // namespace

Reader::Reader(const Binary& binary, llvm::Module& module, std::span<const SpecConstant> specialized)
    : binary(binary),
      module(module),
      specialized(specialized),
      builder(module.getContext(), llvm::TargetFolder(module.getDataLayout())) {}

llvm::Value* Reader::read(const Statement& statement) {
  static const Rules rules = all_rules();
  const auto rule = rules.find(statement.opcode);
  if (rule == rules.end()) throw ProgramError("OpenCL has no use for SPIR-V's " + statement.name());
  llvm::Value* result = rule->second(*this, statement);
  if (result != nullptr && statement.result != 0) values_[statement.result] = result;
  return result;
}

llvm::Type* Reader::type(Id id) const {
  llvm::Type* found = types_.lookup(id);
  if (found == nullptr) throw ProgramError(spelled_id(id) + " is not a type that can be used there");
  return found;
}

llvm::Value* Reader::value(Id id) {
  if (llvm::Value* known = values_.lookup(id)) return known;
  if (llvm::Value* known = prologue_values_.lookup(id)) return known;
  const Statement& definition = binary.definition(id);
  if (definition.opcode == Op::OpFunction) {
    define_value(id, declare_function(*this, definition));
    return values_[id];
  }
  if (builder.GetInsertBlock() != nullptr) {
    if (definition.opcode == Op::OpLabel)
      return values_[id] = llvm::BasicBlock::Create(module.getContext(), "", &function());
    const llvm::IRBuilderBase::InsertPointGuard guard(builder);
    builder.SetInsertPoint(function().getEntryBlock().getTerminator());
    if (definition.opcode == Op::OpConstantSampler)
      return prologue_values_[id] = emit_constant_sampler(*this, definition);
    if (definition.opcode == Op::OpVariable && binary.has(id, Decoration::BuiltIn))
      return prologue_values_[id] = emit_builtin_variable(*this, definition);
  }
  throw ProgramError(spelled_id(id) + " is not a value that can be used there");
}

llvm::Constant* Reader::constant(Id id) {
  auto* found = llvm::dyn_cast<llvm::Constant>(value(id));
  if (found == nullptr) throw ProgramError(spelled_id(id) + " must be a constant");
  return found;
}

uint64_t Reader::number(Id id) {
  const auto* found = llvm::dyn_cast<llvm::ConstantInt>(value(id));
  if (found == nullptr) throw ProgramError(spelled_id(id) + " must be a constant integer");
  return found->getZExtValue();
}

Operands Reader::operands(const Statement& statement, size_t first) {
  Operands list;
  for (size_t i = first; i < statement.size(); ++i) {
    llvm::Value* given = value(statement[i]);
    list.emplace_back(given, given->getType()->isPointerTy() ? target_of(statement[i]) : nullptr);
  }
  return list;
}

llvm::AllocaInst* Reader::allocate(llvm::Type* type) {
  llvm::BasicBlock& entry = function().getEntryBlock();
  return llvm::IRBuilder<>(&entry, entry.getFirstNonPHIOrDbgOrAlloca()).CreateAlloca(type);
}

void Reader::begin_function(llvm::Function& function) {
  prologue_values_.clear();
  builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", &function));
}

}  // namespace spirv

std::vector<SpecConstant> inspect_spirv(const SpirvRequest& request) {
  const spirv::Binary binary(request.module, request.language);
  std::vector<SpecConstant> constants;
  for (const spirv::Statement& statement : binary.statements()) {
    const std::optional<uint32_t> id = binary.decoration(statement.result, spv::Decoration::SpecId);
    if (!id || statement.type == 0) continue;
    const spirv::Statement& type = binary.definition(statement.type);
    constants.push_back({*id, type.opcode == spv::Op::OpTypeBool ? 1 : type[0] / 8});
  }
  return constants;
}

std::unique_ptr<llvm::Module> read_spirv(const SpirvRequest& request, llvm::LLVMContext& context) {
  const spirv::Binary binary(request.module, request.language);
  auto module = std::make_unique<llvm::Module>("program", context);
  set_spir_target(*module, request.language.address_bits);
  spirv::Reader reader(binary, *module, request.constants);
  std::optional<spirv::Lines> lines;
  if (request.keeps_lines) lines.emplace(reader);
  for (const spirv::Statement& statement : binary.statements()) {
    if (lines) lines->see(statement);
    reader.read(statement);
  }
  define_assertion_handler(reader);
  define_kernels(reader);
  if (lines) lines->finish();

  std::string faults;
  llvm::raw_string_ostream stream(faults);
  if (llvm::verifyModule(*module, &stream)) throw ProgramError("the SPIR-V module is invalid: " + faults);
  return module;
}

}  // namespace weft

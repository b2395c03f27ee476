// Functions, linkage and control flow.
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include "compiler/frontend/spirv/reader.h"

namespace weft::spirv {
namespace {

using llvm::BasicBlock;
using llvm::Value;

std::optional<spv::LinkageType> linkage_of(const Binary& binary, Id id) {
  const auto attributes = binary.decorations(id, Decoration::LinkageAttributes);
  return attributes.empty() ? std::nullopt : std::optional(spv::LinkageType{attributes.front().back()});
}

void describe_parameter(Reader& reader, const Statement& parameter, llvm::Argument& argument) {
  argument.setName(reader.binary.name(parameter.result));
  reader.define_value(parameter.result, &argument);
  if (!has_attribute(reader.binary, parameter.result, spv::FunctionParameterAttribute::ByVal)) return;
  llvm::Type* type = reader.pointee(parameter.type);
  argument.addAttr(llvm::Attribute::getWithByValType(argument.getContext(), type));
  argument.addAttr(llvm::Attribute::getWithAlignment(argument.getContext(),
                                                     reader.module.getDataLayout().getABITypeAlign(type)));
}

/// Starts a function with an extra entry block, for its allocas and for the values that Reader::value emits.
Value* begin_function(Reader& reader, const Statement& statement) {
  auto* function = llvm::cast<llvm::Function>(reader.value(statement.result));
  if (!is_imported(reader.binary, statement.result)) reader.begin_function(*function);
  return function;
}

Value* end_function(Reader& reader, const Statement&) {
  for (const auto& step : std::exchange(reader.at_function_end, {})) step();
  reader.builder.ClearInsertionPoint();
  return nullptr;
}

Value* label(Reader& reader, const Statement& statement) {
  BasicBlock* block = reader.block(statement.result);
  BasicBlock* previous = reader.builder.GetInsertBlock();
  if (previous->empty()) reader.builder.CreateBr(block);
  block->moveAfter(previous);
  reader.builder.SetInsertPoint(block);
  return block;
}

Value* call(Reader& reader, const Statement& statement) {
  auto* callee = llvm::cast<llvm::Function>(reader.value(statement[0]));
  llvm::SmallVector<Value*> arguments;
  for (const Id id : statement.operands.drop_front()) arguments.push_back(reader.value(id));
  llvm::CallInst* made = reader.builder.CreateCall(callee, arguments);
  made->setCallingConv(callee->getCallingConv());
  made->setAttributes(callee->getAttributes());
  return made;
}

/// An LLVM phi has an entry for each edge, and a SPIR-V phi one for each predecessor.
Value* phi(Reader& reader, const Statement& statement) {
  llvm::PHINode* node = reader.builder.CreatePHI(reader.type(statement.type), statement.size() / 2);
  reader.at_function_end.emplace_back([&reader, &statement, node] {
    llvm::SmallDenseMap<BasicBlock*, Value*> incoming;
    for (size_t i = 0; i < statement.size(); i += 2)
      incoming[reader.block(statement[i + 1])] = reader.value(statement[i]);
    for (BasicBlock* from : llvm::predecessors(node->getParent()))
      if (Value* value = incoming.lookup(from)) node->addIncoming(value, from);
  });
  return node;
}

Value* select_case(Reader& reader, const Statement& statement) {
  Value* selector = reader.value(statement[0]);
  llvm::SwitchInst* choice = reader.builder.CreateSwitch(selector, reader.block(statement[1]));
  const unsigned bits = selector->getType()->getIntegerBitWidth();
  const size_t step = bits > 32 ? 3 : 2;
  for (size_t i = 2; i < statement.size(); i += step) {
    const llvm::APInt number(64, statement[i] | (bits > 32 ? uint64_t{statement[i + 1]} << 32 : 0));
    choice->addCase(reader.builder.getInt(number.trunc(bits)), reader.block(statement[i + step - 1]));
  }
  return choice;
}

/// Translates the loop controls from `#pragma unroll` and `#pragma nounroll` into metadata.
Value* loop_merge(Reader& reader, const Statement& statement) {
  const auto has = [&](spv::LoopControlMask bit) { return (statement[2] & static_cast<uint32_t>(bit)) != 0; };
  if (!has(spv::LoopControlMask::Unroll) && !has(spv::LoopControlMask::DontUnroll)) return nullptr;
  const char* hint =
      has(spv::LoopControlMask::Unroll) ? "llvm.loop.unroll.enable" : "llvm.loop.unroll.disable";
  reader.at_function_end.emplace_back([hint, block = reader.builder.GetInsertBlock()] {
    llvm::LLVMContext& context = block->getContext();
    const llvm::LoopInfo loops{llvm::DominatorTree(*block->getParent())};
    llvm::MDNode* id = llvm::MDNode::getDistinct(
        context, {nullptr, llvm::MDNode::get(context, llvm::MDString::get(context, hint))});
    id->replaceOperandWith(0, id);
    if (const llvm::Loop* loop = loops.getLoopFor(block)) loop->setLoopID(id);
  });
  return nullptr;
}

}  // namespace

bool is_imported(const Binary& binary, Id id) { return linkage_of(binary, id) == spv::LinkageType::Import; }

bool has_attribute(const Binary& binary, Id parameter, spv::FunctionParameterAttribute attribute) {
  return llvm::any_of(binary.decorations(parameter, Decoration::FuncParamAttr), [&](Words words) {
    return spv::FunctionParameterAttribute{words.front()} == attribute;
  });
}

void apply_linkage(const Binary& binary, Id id, llvm::GlobalValue& value) {
  const std::optional<spv::LinkageType> linkage = linkage_of(binary, id);
  // The suffix keeps a debug name from colliding with a built-in or with a linked symbol.
  if (!linkage)
    return value.setName(binary.name(id).drop_while([](char c) { return c == '_'; }) + "_" + llvm::Twine(id));
  value.setName(string_at(binary.decorations(id, Decoration::LinkageAttributes).front()));
  value.setLinkage(linkage == spv::LinkageType::LinkOnceODR ? llvm::GlobalValue::WeakODRLinkage
                                                            : llvm::GlobalValue::ExternalLinkage);
}

llvm::SmallVector<const Statement*> parameters_of(const Statement& function) {
  llvm::SmallVector<const Statement*> parameters;
  for (const Statement* next = &function; next->opcode != Op::OpLabel && next->opcode != Op::OpFunctionEnd;
       ++next)
    if (next->opcode == Op::OpFunctionParameter) parameters.push_back(next);
  return parameters;
}

llvm::Function* declare_function(Reader& reader, const Statement& definition) {
  auto* function = llvm::Function::Create(llvm::cast<llvm::FunctionType>(reader.type(definition[1])),
                                          llvm::GlobalValue::InternalLinkage, "", reader.module);
  apply_linkage(reader.binary, definition.result, *function);
  function->setCallingConv(llvm::CallingConv::SPIR_FUNC);
  function->setConvergent();
  function->setDoesNotThrow();
  for (auto [parameter, argument] : llvm::zip(parameters_of(definition), function->args()))
    describe_parameter(reader, *parameter, argument);
  return function;
}

void add_function_rules(Rules& rules) {
  rules[Op::OpFunction] = begin_function;
  rules[Op::OpFunctionParameter] = [](Reader& r, const Statement& s) { return r.value(s.result); };
  rules[Op::OpFunctionEnd] = end_function;
  rules[Op::OpFunctionCall] = call;
  rules[Op::OpLabel] = label;
  rules[Op::OpPhi] = phi;
  rules[Op::OpLoopMerge] = loop_merge;
  rules[Op::OpSwitch] = select_case;
  rules[Op::OpBranch] = [](Reader& r, const Statement& s) { return r.builder.CreateBr(r.block(s[0])); };
  rules[Op::OpBranchConditional] = [](Reader& r, const Statement& s) {
    return r.builder.CreateCondBr(r.value(s[0]), r.block(s[1]), r.block(s[2]));
  };
  rules[Op::OpReturn] = [](Reader& r, const Statement&) { return r.builder.CreateRetVoid(); };
  rules[Op::OpReturnValue] = [](Reader& r, const Statement& s) { return r.builder.CreateRet(r.value(s[0])); };
  rules[Op::OpUnreachable] = [](Reader& r, const Statement&) { return r.builder.CreateUnreachable(); };
}

}  // namespace weft::spirv

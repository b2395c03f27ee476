#include "compiler/program/signature.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include "compiler/builtins/effects.h"
#include "compiler/ir/address_spaces.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/error.h"
#include "compiler/ir/reach.h"
#include "compiler/program/indirect_code.h"
#include "compiler/program/limits.h"
#include "compiler/program/local_variables.h"
#include "compiler/program/module_flags.h"
#include "compiler/program/ordinary_code.h"
#include "compiler/program/program_variables.h"

namespace weft {
namespace {

/// Returns an argument's entry in one of Clang's kernel_arg_* metadata lists, or an empty string if there is
/// no such list.
llvm::StringRef argument_fact(const llvm::Argument& argument, const char* fact) {
  const llvm::MDNode* facts = argument.getParent()->getMetadata(fact);
  if (facts == nullptr) return {};
  return llvm::cast<llvm::MDString>(facts->getOperand(argument.getArgNo()))->getString();
}

/// Turns "float __attribute__((ext_vector_type(4)))*" into "float4*".
std::string respell_vector(llvm::StringRef type) {
  const auto [element, rest] = type.split(" __attribute__((ext_vector_type(");
  const auto [count, suffix] = rest.split(")))");
  return (element + count + suffix).str();
}

ArgumentKind kind_of(const llvm::Argument& argument) {
  llvm::Type* type = argument.getType();
  if (type->isTargetExtTy()) {
    if (type->getTargetExtName() == "spirv.Image") return ArgumentKind::image;
    if (type->getTargetExtName() == "spirv.Sampler") return ArgumentKind::sampler;
    if (type->getTargetExtName() == "spirv.Pipe") return ArgumentKind::pipe;
    if (type->getTargetExtName() == "spirv.Queue") return ArgumentKind::queue;
    throw ProgramError("the kernel '" + argument.getParent()->getName().str() +
                       "' takes an event or a reservation, which no host can give it");
  }
  if (!type->isPointerTy() || argument.hasByValAttr()) return ArgumentKind::value;
  switch (type->getPointerAddressSpace()) {
    case constant_space: return ArgumentKind::constant_pointer;
    case local_space: return ArgumentKind::local_pointer;
    default: return ArgumentKind::global_pointer;
  }
}

uint32_t slot_size(const llvm::Argument& argument, ArgumentKind kind) {
  const llvm::DataLayout& layout = argument.getParent()->getParent()->getDataLayout();
  switch (kind) {
    case ArgumentKind::value:
      return layout.getTypeAllocSize(argument.hasByValAttr() ? argument.getParamByValType()
                                                             : argument.getType());
    case ArgumentKind::sampler: return sizeof(uint32_t);
    default: return layout.getPointerSize();
  }
}

KernelArgument describe_argument(const llvm::Argument& argument) {
  const llvm::StringRef qualifiers = argument_fact(argument, "kernel_arg_type_qual");
  const ArgumentKind kind = kind_of(argument);
  return {
      .kind = kind,
      .name = argument_fact(argument, "kernel_arg_name").str(),
      .type_name = argument_fact(argument, "kernel_arg_type").str(),
      .base_type_name = respell_vector(argument_fact(argument, "kernel_arg_base_type")),
      .access = llvm::StringSwitch<Access>(argument_fact(argument, "kernel_arg_access_qual"))
                    .Case("read_only", Access::read_only)
                    .Case("write_only", Access::write_only)
                    .Case("read_write", Access::read_write)
                    .Default(Access::none),
      .is_const = qualifiers.contains("const"),
      .is_restrict = qualifiers.contains("restrict"),
      .is_volatile = qualifiers.contains("volatile"),
      .size = slot_size(argument, kind),
  };
}

uint32_t number_at(const llvm::MDNode& node, unsigned index) {
  return llvm::mdconst::extract<llvm::ConstantInt>(node.getOperand(index))->getZExtValue();
}

/// Returns the type in a vec_type_hint node, which holds a value of that type and whether it is signed.
std::string hinted_type_name(const llvm::MDNode& hint) {
  llvm::Type* type = llvm::cast<llvm::ValueAsMetadata>(hint.getOperand(0))->getType();
  const unsigned size_index = llvm::Log2_32(type->getScalarSizeInBits() / 8);
  std::string name = type->isIntOrIntVectorTy() && number_at(hint, 1) == 0 ? "u" : "";
  name += type->isIntOrIntVectorTy() ? std::array{"char", "short", "int", "long"}.at(size_index)
                                     : std::array{"", "half", "float", "double"}.at(size_index);
  if (auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(type))
    name += llvm::utostr(vector->getNumElements());
  return name;
}

void describe_attributes(const llvm::Function& kernel, KernelSignature& signature) {
  std::vector<std::string> attributes;
  for (const char* name : {"reqd_work_group_size", "work_group_size_hint", "intel_reqd_sub_group_size"}) {
    const llvm::MDNode* node = kernel.getMetadata(name);
    if (node == nullptr) continue;
    std::vector<std::string> numbers(node->getNumOperands());
    for (unsigned i = 0; i < numbers.size(); ++i) numbers[i] = llvm::utostr(number_at(*node, i));
    attributes.push_back(name + ("(" + llvm::join(numbers, ",") + ")"));
  }
  if (const llvm::MDNode* hint = kernel.getMetadata("vec_type_hint")) {
    attributes.push_back("vec_type_hint(" + hinted_type_name(*hint) + ")");
  }
  signature.attributes = llvm::join(attributes, " ");

  if (const llvm::MDNode* size = kernel.getMetadata("reqd_work_group_size")) {
    signature.required_local_size = {number_at(*size, 0), number_at(*size, 1), number_at(*size, 2)};
    if (llvm::is_contained(signature.required_local_size, 0U))
      throw ProgramError("the kernel '" + signature.name + "' requires a local size of zero");
  }
  if (const llvm::MDNode* count = kernel.getMetadata("required_num_sub_groups"))
    signature.required_sub_group_count = number_at(*count, 0);
  if (const llvm::MDNode* node = kernel.getMetadata("intel_reqd_sub_group_size")) {
    const uint32_t size = number_at(*node, 0);
    if (!llvm::isPowerOf2_32(size) || size > max_sub_group_size) {
      throw ProgramError("the kernel '" + signature.name + "' requires sub-groups of " + llvm::utostr(size) +
                         ", which the device does not support");
    }
    signature.required_sub_group_size = size;
  }
  signature.gang_width = kernel.getFnAttributeAsParsedInteger(gang_width_attribute);
  signature.needs_uniform_groups =
      kernel.getFnAttribute("uniform-work-group-size").getValueAsString() != "false";
}

uint64_t private_bytes_of(const llvm::Function& function) {
  uint64_t bytes = 0;
  for (const llvm::Instruction& instruction : function.getEntryBlock()) {
    if (const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
      bytes += function.getParent()->getDataLayout().getTypeAllocSize(variable->getAllocatedType());
      if (bytes > limits::private_bytes) {
        throw ProgramError("a function's private memory is past the limit of " +
                           llvm::utostr(limits::private_bytes >> 30) + " GiB");
      }
    }
  }
  return bytes;
}

void add_effects(const BuiltinEffects& effects, KernelSignature& signature) {
  signature.observes_groups |= effects.observes_groups || effects.barrier;
  signature.cooperates |= effects.cooperates;
  signature.uses_sub_groups |= effects.uses_sub_groups;
  signature.enqueues |= effects.enqueues;
  signature.uses_printf |= effects.prints;
  signature.features.add(effects.needs);
}

/// Returns Feature::fp16 and Feature::fp64 if the function has values of those types. Pointers to them need
/// neither.
Features floating_point_features(const llvm::Function& function) {
  Features features;
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    for (const llvm::Value* operand : instruction.operand_values()) {
      const llvm::Type* type = operand->getType()->getScalarType();
      if (type->isHalfTy()) features.add(Feature::fp16);
      if (type->isDoubleTy()) features.add(Feature::fp64);
    }
  }
  return features;
}

/// Inline PTX can read a thread's ids, and share data with other threads.
constexpr BuiltinEffects assembly_effects{
    .observes_groups = true, .cooperates = true, .needs = {Feature::nvidia_dialect}};

bool has_assembly(const llvm::Function& function) {
  return !function.getParent()->getModuleInlineAsm().empty() ||
         llvm::any_of(llvm::instructions(function), is_assembly);
}

void describe_body(const llvm::Function& kernel, KernelSignature& signature) {
  signature.local_bytes = lay_out_local_variables(kernel).bytes;
  signature.cooperates = signature.observes_groups =
      signature.local_bytes != 0 || llvm::any_of(signature.arguments, [](const KernelArgument& argument) {
        return argument.kind == ArgumentKind::local_pointer;
      });
  for (const llvm::Function* function : find_reach(kernel).functions) {
    if (function->isDeclaration()) {
      add_effects(effects_of(function->getName()), signature);
    } else {
      signature.private_bytes += private_bytes_of(*function);
      signature.features.add(floating_point_features(*function));
      if (has_assembly(*function)) add_effects(assembly_effects, signature);
    }
  }
  for (const KernelArgument& argument : signature.arguments) {
    if (argument.kind == ArgumentKind::image || argument.kind == ArgumentKind::sampler)
      signature.features.add(Feature::images);
    if (argument.kind == ArgumentKind::pipe) signature.features.add(Feature::pipes);
    if (argument.kind == ArgumentKind::queue) signature.features.add(Feature::device_enqueue);
  }
}

}  // namespace

KernelSignature describe_kernel(const llvm::Function& kernel) {
  KernelSignature signature{.name = kernel.getName().str()};
  for (const llvm::Argument& argument : kernel.args()) {
    KernelArgument& described = signature.arguments.emplace_back(describe_argument(argument));
    // Nothing relies on this alignment. It keeps a slot from straddling cache lines.
    const uint32_t alignment = std::min<uint32_t>(llvm::PowerOf2Ceil(std::max(described.size, 1U)), 16);
    described.offset = round_up(signature.argument_block_bytes, alignment);
    signature.argument_block_bytes = described.offset + described.size;
  }
  describe_attributes(kernel, signature);
  describe_body(kernel, signature);
  return signature;
}

ProgramSignature describe_program(const llvm::Module& module) {
  ProgramSignature signature;
  describe_program_variables(module, signature);
  for (const llvm::Function& function : module) {
    if (is_constructor(function)) {
      signature.has_constructors = true;
    } else if (function.getCallingConv() == llvm::CallingConv::SPIR_KERNEL && !function.isDeclaration()) {
      KernelSignature& kernel =
          (is_block(function) ? signature.blocks : signature.kernels).emplace_back(describe_kernel(function));
      kernel.needs_trial_compilation =
          kernel.features.has(Feature::nvidia_dialect) || !has_only_ordinary_code(function);
    }
  }
  return signature;
}

}  // namespace weft

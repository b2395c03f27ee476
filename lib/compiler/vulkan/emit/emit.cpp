#include <llvm/IR/InstIterator.h>
#include <spirv-tools/libspirv.hpp>

#include "compiler/ir/error.h"
#include "compiler/vulkan/emit/emitter.h"
#include "compiler/vulkan/lower/addresses.h"

namespace weft::vulkan {

using namespace llvm;

namespace {

constexpr spv_target_env environment = SPV_ENV_VULKAN_1_2;

bool synchronizes(const Instruction& instruction) {
  // The only native operations without a result are barriers.
  return isStrongerThanMonotonic(order_of(instruction)) ||
         (Native::of(&instruction) && instruction.getType()->isVoidTy());
}

/// A driver that does not know how rare a branch is may run both of its arms, such as a built-in's path for
/// huge angles.
spv::SelectionControlMask control_for(const BasicBlock& header, const BasicBlock& merge) {
  constexpr size_t most_flattened_instructions = 24;
  size_t count = 0;
  for (const BasicBlock* block = header.getNextNode(); block != &merge; block = block->getNextNode()) {
    count += block->size() - 1;
    if (count > most_flattened_instructions) return spv::SelectionControlMask::DontFlatten;
  }
  return spv::SelectionControlMask::MaskNone;
}

void validate(const std::vector<uint32_t>& spirv) {
  spvtools::SpirvTools tools(environment);
  std::string reason;
  tools.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t&, const char* message) {
    reason += message;
  });
  spvtools::ValidatorOptions options;
  options.SetFriendlyNames(false);  // Finding them takes as long as validating.
  if (!tools.Validate(spirv.data(), spirv.size(), options))
    throw InternalError("the SPIR-V is invalid: " + reason);
}

}  // namespace

void Emitter::emit_module(Function& entry, const Constructs& constructs, std::string* assembly) {
  for (const spv::Capability capability :
       {spv::Capability::Shader, spv::Capability::Int64, spv::Capability::PhysicalStorageBufferAddresses,
        spv::Capability::VulkanMemoryModel, spv::Capability::VulkanMemoryModelDeviceScope})
    out_.require(capability);
  glsl_ = out_.add_value(SpirvWriter::imports, Op::OpExtInstImport, 0, SpirvWriter::text("GLSL.std.450"));
  out_.add(SpirvWriter::memory_model, Op::OpMemoryModel,
           {spv::AddressingModel::PhysicalStorageBuffer64, spv::MemoryModel::Vulkan});
  synchronizes_ = any_of(instructions(entry), synchronizes);

  // The variables must open the first block, so that one holds nothing else.
  const Id nothing = type_of(entry.getReturnType());
  const Id function =
      out_.add_value(SpirvWriter::variables, Op::OpFunction, nothing,
                     {spv::FunctionControlMask::MaskNone, out_.unique(Op::OpTypeFunction, 0, {nothing})});
  out_.add_value(SpirvWriter::variables, Op::OpLabel, 0, {});
  out_.add(SpirvWriter::code, Op::OpBranch, {id_of(&entry.getEntryBlock())});
  for (const BasicBlock& block : entry) emit_block(block, constructs.lookup(&block));
  out_.add(SpirvWriter::code, Op::OpFunctionEnd, {});
  declare_entry_point(function);

  shader_.spirv = out_.finish();
  if (assembly) {
    spvtools::SpirvTools(environment)
        .Disassemble(shader_.spirv, assembly,
                     SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES | SPV_BINARY_TO_TEXT_OPTION_INDENT);
  }
  validate(shader_.spirv);
  if (traits_.reconvergence && shader_.has_flat_groups) {
    // This is newer than the SPIRV-Tools that Weft builds with.
    constexpr uint32_t maximally_reconverges = 6023;
    out_.require(spv::Capability::Shader, "SPV_KHR_maximal_reconvergence");
    out_.add(SpirvWriter::modes, Op::OpExecutionMode, {function, maximally_reconverges});
    shader_.spirv = out_.finish();
  }
}

void Emitter::declare_entry_point(Id function) {
  Words operands{spv::ExecutionModel::GLCompute, function};
  operands.append(SpirvWriter::text("main"));
  operands.append(globals_);
  out_.add(SpirvWriter::entry_points, Op::OpEntryPoint, operands);

  const Words shape{specialization(group_shape_id), specialization(group_shape_id + 1),
                    specialization(group_shape_id + 2)};
  out_.decorate(
      out_.unique(Op::OpSpecConstantComposite, out_.unique(Op::OpTypeVector, 0, {word_type(), 3}), shape),
      spv::Decoration::BuiltIn, {spv::BuiltIn::WorkgroupSize});
  for (const unsigned bits : float_widths_) {
    const auto set = [&](spv::Capability capability, spv::ExecutionMode mode) {
      out_.require(capability);
      out_.add(SpirvWriter::modes, Op::OpExecutionMode, {function, mode, bits});
    };
    set(spv::Capability::SignedZeroInfNanPreserve, spv::ExecutionMode::SignedZeroInfNanPreserve);
    set(spv::Capability::RoundingModeRTE, spv::ExecutionMode::RoundingModeRTE);
    if (bits == 16   ? traits_.half_denormal_mode
        : bits == 32 ? traits_.float_denormal_mode
                     : traits_.double_denormal_mode)
      set(spv::Capability::DenormPreserve, spv::ExecutionMode::DenormPreserve);
  }
}

void Emitter::emit_block(const BasicBlock& block, const Construct& construct) {
  out_.add(SpirvWriter::code, Op::OpLabel, {id_of(&block)});
  for (const Instruction& instruction : block) {
    if (instruction.isTerminator()) break;
    const Id result = emit_instruction(instruction);
    // A phi that came earlier has chosen another id for the value.
    if (const auto [known, is_new] = ids_.try_emplace(&instruction, result);
        !is_new && known->second != result)
      out_.add(SpirvWriter::code, Op::OpCopyObject, {type_of(instruction.getType()), known->second, result});
  }
  const auto* branch = dyn_cast<BranchInst>(block.getTerminator());
  if (!branch) return out_.add(SpirvWriter::code, Op::OpReturn, {});
  if (construct.latch)
    out_.add(SpirvWriter::code, Op::OpLoopMerge,
             {id_of(construct.merge), id_of(construct.latch), spv::LoopControlMask::MaskNone});
  if (branch->isUnconditional())
    return out_.add(SpirvWriter::code, Op::OpBranch, {id_of(branch->getSuccessor(0))});
  out_.add(SpirvWriter::code, Op::OpSelectionMerge,
           {id_of(construct.merge), control_for(block, *construct.merge)});
  out_.add(SpirvWriter::code, Op::OpBranchConditional,
           {id_of(branch->getCondition()), id_of(branch->getSuccessor(0)), id_of(branch->getSuccessor(1))});
}

Id Emitter::emit_instruction(const Instruction& instruction) {
  if (const auto native = Native::of(&instruction)) return emit_native(*native, instruction);
  if (const auto* operation = dyn_cast<BinaryOperator>(&instruction)) return emit_binary(*operation);
  if (const auto* comparison = dyn_cast<CmpInst>(&instruction)) return emit_comparison(*comparison);
  if (const auto* conversion = dyn_cast<CastInst>(&instruction)) return emit_cast(*conversion);
  if (isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction))
    return emit_access(instruction);
  const auto operand = [&](unsigned i) { return id_of(instruction.getOperand(i)); };
  const auto index = [&](unsigned i) { return cast<ConstantInt>(instruction.getOperand(i))->getZExtValue(); };
  const Id type = type_of(instruction.getType());
  switch (instruction.getOpcode()) {
    case Instruction::Freeze:
    case Instruction::ExtractValue: return operand(0);  // A cmpxchg stands for the old value alone.
    case Instruction::FNeg: return emit(Op::OpFNegate, type, {operand(0)});
    case Instruction::Select: return emit(Op::OpSelect, type, {operand(0), operand(1), operand(2)});
    case Instruction::ExtractElement: return emit(Op::OpCompositeExtract, type, {operand(0), index(1)});
    case Instruction::InsertElement:
      return emit(Op::OpCompositeInsert, type, {operand(1), operand(0), index(2)});
    case Instruction::Fence: {
      // flatten_sync_scopes gave the single-thread scope to fences that concern only the work-group.
      const bool is_local = cast<FenceInst>(instruction).getSyncScopeID() == SyncScope::SingleThread;
      emit_fence(is_local ? spv::Scope::Workgroup : spv::Scope::Device, order_of(instruction));
      return 0;
    }
    case Instruction::PHI: {
      Words operands{type, id_of(&instruction)};
      const auto& phi = cast<PHINode>(instruction);
      for (const auto [value, source] : zip(phi.incoming_values(), phi.blocks()))
        operands.append(
            {isa<UndefValue>(value) ? out_.unique(Op::OpUndef, type, {}) : id_of(value), id_of(source)});
      out_.add(SpirvWriter::code, Op::OpPhi, operands);
      return id_of(&instruction);
    }
    default:
      if (const auto* call = dyn_cast<CallInst>(&instruction))
        throw ProgramError("Vulkan has nothing for " + call->getCalledOperand()->getName().str());
      throw InternalError(std::string("a '") + instruction.getOpcodeName() + "' was left");
  }
}

Id Emitter::emit_native(const Native& native, const Instruction& call) {
  Words operands;
  switch (native.kind) {
    case Native::Kind::element:
    case Native::Kind::address: return 0;  // Each access emits its own pointer.
    case Native::Kind::builtin: return read_builtin(native);
    case Native::Kind::specialization: return specialization(native.number);
    case Native::Kind::pushed_word: return read_pushed_word(native.number);
    case Native::Kind::input_word: throw InternalError("a word of the inputs has no place");
    case Native::Kind::glsl: operands = {glsl_, native.number}; break;
    case Native::Kind::instruction: break;
  }
  for (const Value* operand : native.operands) operands.push_back(id_of(operand));
  const Op opcode = native.kind == Native::Kind::glsl ? Op::OpExtInst : static_cast<Op>(native.number);
  if (opcode == Op::OpGroupNonUniformBallot) out_.require(spv::Capability::GroupNonUniformBallot);
  if (opcode == Op::OpGroupNonUniformShuffle) out_.require(spv::Capability::GroupNonUniformShuffle);
  if (call.getType()->isVoidTy()) {  // A barrier.
    if (operands[0] == Word(word(spv::Scope::Subgroup))) out_.require(spv::Capability::GroupNonUniform);
    out_.add(SpirvWriter::code, opcode, operands);
    return 0;
  }
  const Id result = emit(opcode, type_of(call.getType()), operands);
  return call.getType()->isFloatingPointTy() ? rounded_as_written(result) : result;
}

void emit_spirv(Function& entry, const Constructs& constructs, const Memory& memory, const Traits& traits,
                Shader& shader, std::string* assembly) {
  Emitter(memory, traits, shader).emit_module(entry, constructs, assembly);
}

}  // namespace weft::vulkan

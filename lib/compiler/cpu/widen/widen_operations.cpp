// The vector half of widening, for instructions that do not access memory.
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/cpu/widen/widening.h"
#include "compiler/ir/estimates.h"
#include "compiler/ir/llvm_compat.h"
#include "compiler/ir/parts.h"

namespace weft {

using namespace llvm;

namespace {

Value* with_flags_of(const Instruction& original, Value* widened) {
  if (auto* instruction = dyn_cast<Instruction>(widened);
      instruction && instruction->getOpcode() == original.getOpcode())
    instruction->copyIRFlags(&original);
  return widened;
}

bool is_product_of_longs(const BinaryOperator& operation) {
  return operation.getOpcode() == Instruction::Mul && operation.getType()->isIntegerTy(128) &&
         all_of(operation.operand_values(), [&](const Value* factor) {
           return computeKnownBits(factor, operation.getDataLayout()).countMaxActiveBits() <= 64;
         });
}

/// Vector units multiply 32 by 32 bits at most. LLVM would extract each lane for a scalar multiplication.
Value* multiply_longs(GangBuilder& builder, Value* left, Value* right) {
  Type* longs = builder.wide(builder.getInt64Ty());
  const auto low = [&](Value* x) { return builder.CreateAnd(x, UINT32_MAX); };
  const auto high = [&](Value* x) { return builder.CreateLShr(x, 32); };
  Value* x = builder.CreateTrunc(left, longs);
  Value* y = builder.CreateTrunc(right, longs);
  const std::array halves{low(x), high(x), low(y), high(y)};
  const auto add_product = [&](Value* sum, unsigned a, unsigned b) {
    return builder.CreateAdd(builder.CreateMul(halves[a], halves[b]), sum);
  };
  Value* first = add_product(high(builder.CreateMul(halves[0], halves[2])), 1, 2);
  Value* second = add_product(low(first), 0, 3);
  Value* upper = add_product(high(first), 1, 3);
  upper = builder.CreateShl(builder.CreateZExt(builder.CreateAdd(upper, high(second)), left->getType()), 64);
  return builder.CreateOr(upper, builder.CreateZExt(builder.CreateMul(x, y), left->getType()));
}

Value* widen_binary(Widening& widening, BinaryOperator& operation) {
  if (operation.isIntDivRem()) return widen_division(widening, operation);
  Value* left = widening.vector(operation.getOperand(0));
  Value* right = widening.vector(operation.getOperand(1));
  if (is_product_of_longs(operation)) return multiply_longs(widening.builder, left, right);
  return with_flags_of(operation, widening.builder.CreateBinOp(operation.getOpcode(), left, right));
}

/// For operands that may stay scalar in a vector instruction, such as a GEP's indices or a select's
/// condition.
Value* scalar_or_vector(Widening& widening, Value* value) {
  return widening.shape(value).uniform() ? widening.base(value) : widening.vector(value);
}

Value* widen_address(Widening& widening, GetElementPtrInst& address) {
  Values indices;
  for (Value* index : address.indices()) indices.push_back(scalar_or_vector(widening, index));
  Value* result = widening.builder.CreateGEP(
      address.getSourceElementType(), scalar_or_vector(widening, address.getPointerOperand()), indices);
  return result->getType()->isVectorTy() ? result : widening.builder.splat(result);
}

/// Widens a bit cast between types with different numbers of elements. All targets are little-endian.
Values widen_bit_cast(Widening& widening, BitCastInst& cast) {
  GangBuilder& builder = widening.builder;
  const unsigned from_bits = cast.getSrcTy()->getScalarSizeInBits();
  const unsigned to_bits = cast.getDestTy()->getScalarSizeInBits();
  Type* to = builder.wide(builder.getIntNTy(to_bits));
  const Values sources = widening.parts(cast.getOperand(0));
  Values results;
  for (Type* type : part_types(cast.getDestTy())) {
    const unsigned low = results.size() * to_bits;
    Value* result = nullptr;
    for (unsigned source = low / from_bits; source * from_bits < low + to_bits; ++source) {
      const unsigned start = source * from_bits;
      Value* piece = builder.CreateBitCast(sources[source], builder.wide(builder.getIntNTy(from_bits)));
      if (start < low) piece = builder.CreateLShr(piece, low - start);
      piece = builder.CreateZExtOrTrunc(piece, to);
      if (start > low) piece = builder.CreateShl(piece, start - low);
      result = result ? builder.CreateOr(result, piece) : piece;
    }
    results.push_back(builder.CreateBitCast(result, builder.wide(type)));
  }
  return results;
}

std::optional<Values> widen_intrinsic(Widening& widening, IntrinsicInst& call) {
  const Intrinsic::ID id = call.getIntrinsicID();
  if (!isTriviallyVectorizable(id) || call.getType()->isStructTy()) return std::nullopt;
  Values arguments;
  for (Use& argument : call.args()) {
    const bool stays_scalar = is_scalar_in_vector_form(id, argument.getOperandNo());
    if (stays_scalar && !widening.shape(argument).uniform()) return std::nullopt;
    arguments.push_back(stays_scalar ? widening.base(argument) : widening.vector(argument));
  }
  return Values{with_flags_of(
      call, widening.builder.CreateIntrinsic(widening.builder.wide(call.getType()), id, arguments))};
}

/// Widens the instructions that only rearrange the parts of a vector or struct. Returns nothing for others.
std::optional<Values> widen_rearrangement(Widening& widening, Instruction& instruction) {
  if (auto* cast = dyn_cast<BitCastInst>(&instruction)) return widen_bit_cast(widening, *cast);
  if (auto* member = dyn_cast<ExtractValueInst>(&instruction)) {
    const Values parts = widening.parts(member->getAggregateOperand());
    const auto* structure = dyn_cast<StructType>(member->getAggregateOperand()->getType());
    const bool flat =
        structure && all_of(structure->elements(), [](Type* type) { return part_types(type).size() == 1; });
    if (flat && member->getNumIndices() == 1) return Values{parts[member->getIndices().front()]};
  }
  if (!isa<ExtractElementInst, InsertElementInst>(instruction)) return std::nullopt;
  const auto* index = dyn_cast<ConstantInt>(instruction.getOperand(instruction.getNumOperands() - 1));
  Values parts = widening.parts(instruction.getOperand(0));
  if (!index || index->uge(parts.size())) return std::nullopt;
  if (isa<ExtractElementInst>(instruction)) return Values{parts[index->getZExtValue()]};
  parts[index->getZExtValue()] = widening.vector(instruction.getOperand(1));
  return parts;
}

/// Widens a scalar instruction that has a vector form. Returns nothing for others.
std::optional<Values> widen_elementwise(Widening& widening, Instruction& instruction) {
  const auto is_compound = [](const Value* value) {
    return value->getType()->isVectorTy() || value->getType()->isAggregateType();
  };
  if (is_compound(&instruction) || any_of(instruction.operand_values(), is_compound)) return std::nullopt;
  if (auto* operation = dyn_cast<BinaryOperator>(&instruction))
    return Values{widen_binary(widening, *operation)};
  if (auto* address = dyn_cast<GetElementPtrInst>(&instruction))
    return Values{widen_address(widening, *address)};
  if (auto* call = dyn_cast<IntrinsicInst>(&instruction)) return widen_intrinsic(widening, *call);
  if (is_estimate(&instruction))
    return Values{emit_estimate(widening.builder, widening.vector(instruction.getOperand(0)))};
  if (!isa<UnaryOperator, CastInst, CmpInst, SelectInst, FreezeInst>(instruction)) return std::nullopt;

  Instruction* copy = instruction.clone();
  copy->dropUnknownNonDebugMetadata();
  copy->mutateType(widening.builder.wide(instruction.getType()));
  for (Use& use : copy->operands())
    use = isa<SelectInst>(copy) && use.getOperandNo() == 0 ? scalar_or_vector(widening, use)
                                                           : widening.vector(use);
  return Values{widening.builder.Insert(copy, instruction.getName())};
}

const char* describe_for_remark(const Instruction& instruction) {
  if (instruction.isAtomic()) return "an atomic operation";
  if (instruction.isVolatile()) return "a volatile access";
  if (isa<MemIntrinsic>(instruction)) return "a copy of unknown length";
  if (isa<CallInst>(instruction) && !isa<IntrinsicInst>(instruction))
    return instruction.mayWriteToMemory() ? "code with side effects, such as printf or a retry loop,"
                                          : "a built-in's path for rare arguments";
  return instruction.mayReadOrWriteMemory() ? "an access of an odd size" : "an operation with no vector form";
}

}  // namespace

Values widen_operation(Widening& widening, Instruction& instruction) {
  if (std::optional<Values> parts = widen_elementwise(widening, instruction)) return *parts;
  if (std::optional<Values> parts = widen_rearrangement(widening, instruction)) return *parts;
  return widen_lane_by_lane(widening, instruction);
}

Values widen_lane_by_lane(Widening& widening, Instruction& instruction) {
  widening.remarks.add(instruction, "scalar: " + Twine(describe_for_remark(instruction)) +
                                        " runs for one work-item at a time");
  GangBuilder& builder = widening.builder;
  Values inputs;
  for (Value* operand : instruction.operand_values())
    if (!widening.shape(operand).uniform()) append_range(inputs, widening.parts(operand));

  const auto one_lane = [&](ArrayRef<Value*> scalars) {
    Instruction* copy = instruction.clone();
    for (Use& use : copy->operands())
      use =
          widening.shape(use).uniform() ? widening.base(use) : put_together(builder, use->getType(), scalars);
    builder.Insert(copy);
    return instruction.use_empty() ? Values{} : take_apart(builder, copy);
  };
  // Calls go to rare paths, so a compact loop suits them. Atomic updates are faster with operands from
  // memory: see through_memory.
  if (widening.mask || isa<CallInst, AtomicRMWInst>(instruction))
    return builder.for_active_lanes(widening.mask, inputs, one_lane);
  return builder.for_all_lanes(inputs, one_lane);
}

}  // namespace weft

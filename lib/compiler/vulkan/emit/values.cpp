#include "compiler/ir/error.h"
#include "compiler/vulkan/emit/emitter.h"

namespace weft::vulkan {

using namespace llvm;

namespace {

Words literal(unsigned bits, uint64_t value) { return bits <= 32 ? Words{value} : Words{value, value >> 32}; }

}  // namespace

Id Emitter::integer_type(unsigned bits) {
  if (bits < 32) out_.require(bits == 8 ? spv::Capability::Int8 : spv::Capability::Int16);
  return out_.unique(Op::OpTypeInt, 0, {bits, 0});
}

Id Emitter::type_of(const Type* type) {
  if (type->isVoidTy()) return out_.unique(Op::OpTypeVoid, 0, {});
  if (const auto* vector = dyn_cast<FixedVectorType>(type))
    return out_.unique(Op::OpTypeVector, 0, {type_of(vector->getElementType()), vector->getNumElements()});
  const unsigned bits = type->getScalarSizeInBits();
  if (bits == 1) return bool_type();
  if (type->isIntegerTy() || (type->isHalfTy() && !traits_.halves)) return holder_type(bits);
  if (type->isDoubleTy() && !traits_.doubles)
    throw ProgramError("the kernel needs cl_khr_fp64, which the device lacks");
  if (!type->isHalfTy() && !type->isFloatTy() && !type->isDoubleTy())
    throw InternalError("a type was left that SPIR-V lacks");
  if (bits != 32) out_.require(bits == 16 ? spv::Capability::Float16 : spv::Capability::Float64);
  float_widths_.insert(bits);
  return out_.unique(Op::OpTypeFloat, 0, {bits});
}

Id Emitter::number(unsigned bits, uint64_t value) {
  return out_.unique(Op::OpConstant, holder_type(bits), literal(bits, value));
}

Id Emitter::id_of(const Value* value) {
  const auto* constant = dyn_cast<Constant>(value);
  if (!constant) {
    Id& id = ids_[value];  // A branch or a phi may come before the definition.
    return id != 0 ? id : id = out_.new_id();
  }
  const Id type = type_of(value->getType());
  if (isa<UndefValue>(value)) return id_of(Constant::getNullValue(value->getType()));
  if (const auto* vector = dyn_cast<FixedVectorType>(value->getType())) {
    Words elements;
    for (unsigned i = 0; i < vector->getNumElements(); ++i)
      elements.push_back(id_of(constant->getAggregateElement(i)));
    return out_.unique(Op::OpConstantComposite, type, elements);
  }
  if (!isa<ConstantInt, ConstantFP>(value)) throw InternalError("a constant expression was left");
  const APInt bits = isa<ConstantInt>(value) ? cast<ConstantInt>(value)->getValue()
                                             : cast<ConstantFP>(value)->getValue().bitcastToAPInt();
  if (bits.getBitWidth() == 1)
    return out_.unique(bits.isOne() ? Op::OpConstantTrue : Op::OpConstantFalse, type, {});
  return out_.unique(Op::OpConstant, type, literal(bits.getBitWidth(), bits.getZExtValue()));
}

Id Emitter::specialization(uint32_t id) {
  Id& constant = specializations_[id];
  if (constant == 0) {
    constant = out_.add_value(SpirvWriter::globals, Op::OpSpecConstant, word_type(), {1});
    out_.decorate(constant, spv::Decoration::SpecId, {id});
  }
  return constant;
}

}  // namespace weft::vulkan

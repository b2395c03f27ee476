#include "compiler/frontend/spirv/reader.h"

namespace weft::spirv {
namespace {

using llvm::Constant;

/// Returns the value that the application set for a specialisation constant, or else its default.
uint64_t specialized_bits(const Reader& reader, const Statement& constant, uint64_t default_bits) {
  const std::optional<uint32_t> id = reader.binary.decoration(constant.result, Decoration::SpecId);
  const auto given = std::ranges::find(reader.specialized, id, &SpecConstant::id);
  return given != reader.specialized.end() ? given->bits : default_bits;
}

Rule boolean_rule(bool default_value) {
  return [default_value](Reader& reader, const Statement& constant) {
    return reader.builder.getInt1(specialized_bits(reader, constant, default_value ? 1 : 0) != 0);
  };
}

llvm::Value* scalar_constant(Reader& reader, const Statement& constant) {
  llvm::Type* type = reader.type(constant.type);
  const uint64_t written = constant[0] | (constant.size() > 1 ? uint64_t{constant[1]} << 32 : 0);
  const llvm::APInt bits(64, specialized_bits(reader, constant, written));
  return reader.builder.CreateBitCast(reader.builder.getInt(bits.trunc(type->getScalarSizeInBits())), type);
}

llvm::Value* composite_constant(Reader& reader, const Statement& constant) {
  llvm::Type* type = reader.type(constant.type);
  llvm::SmallVector<Constant*> parts;
  for (const Id part : constant.operands) parts.push_back(reader.constant(part));
  if (auto* structure = llvm::dyn_cast<llvm::StructType>(type))
    return llvm::ConstantStruct::get(structure, parts);
  auto* array = llvm::dyn_cast<llvm::ArrayType>(type);
  if (array == nullptr) return llvm::ConstantVector::get(parts);
  if (array->getNumElements() != parts.size())
    throw ProgramError("a constant array does not have the length that it was specialised to");
  return llvm::ConstantArray::get(array, parts);
}

/// Evaluates OpSpecConstantOp by running the operation's usual rule, which IRBuilder folds.
llvm::Value* computed_constant(Reader& reader, const Statement& constant) {
  const Statement operation{Op{constant[0]}, constant.type, constant.result, constant.operands.drop_front()};
  llvm::Value* result = reader.read(operation);
  if (!llvm::isa_and_nonnull<Constant>(result))
    throw ProgramError("cannot work out the constant result of " + operation.name());
  return result;
}

}  // namespace

void add_constant_rules(Rules& rules) {
  rules[Op::OpConstantTrue] = rules[Op::OpSpecConstantTrue] = boolean_rule(true);
  rules[Op::OpConstantFalse] = rules[Op::OpSpecConstantFalse] = boolean_rule(false);
  rules[Op::OpConstant] = rules[Op::OpSpecConstant] = scalar_constant;
  rules[Op::OpConstantComposite] = rules[Op::OpSpecConstantComposite] = composite_constant;
  rules[Op::OpSpecConstantOp] = computed_constant;
  rules[Op::OpConstantNull] = [](Reader& r, const Statement& s) {
    return Constant::getNullValue(r.type(s.type));
  };
  rules[Op::OpUndef] = [](Reader& r, const Statement& s) { return llvm::UndefValue::get(r.type(s.type)); };
  // Reader::value emits the sampler in each function that uses it.
  rules[Op::OpConstantSampler] = [](Reader&, const Statement&) { return nullptr; };
}

}  // namespace weft::spirv

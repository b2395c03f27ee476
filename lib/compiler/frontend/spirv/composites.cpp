// SPIR-V's instructions that construct vectors, arrays and structs, and extract from them.
#include "compiler/frontend/spirv/reader.h"

namespace weft::spirv {
namespace {

using llvm::Value;

Value* extract(Reader& reader, Value* whole, Words path) {
  for (const uint32_t index : path) {
    whole = whole->getType()->isVectorTy() ? reader.builder.CreateExtractElement(whole, index)
                                           : reader.builder.CreateExtractValue(whole, index);
  }
  return whole;
}

Value* insert(Reader& reader, Value* whole, Value* part, Words path) {
  if (path.empty()) return part;
  if (whole->getType()->isVectorTy()) return reader.builder.CreateInsertElement(whole, part, path.front());
  if (path.size() > 1) part = insert(reader, extract(reader, whole, path.front()), part, path.drop_front());
  return reader.builder.CreateInsertValue(whole, part, path.front());
}

/// A vector's constituents may themselves be shorter vectors.
Value* construct(Reader& reader, const Statement& statement) {
  Value* whole = llvm::PoisonValue::get(reader.type(statement.type));
  uint32_t next = 0;
  for (const Id id : statement.operands) {
    Value* part = reader.value(id);
    const bool is_spread = whole->getType()->isVectorTy() && part->getType()->isVectorTy();
    for (uint32_t i = 0; i < (is_spread ? width_of(part->getType()) : 1); ++i, ++next)
      whole = insert(reader, whole, is_spread ? extract(reader, part, i) : part, next);
  }
  return whole;
}

/// LLVM's shufflevector needs both operands to have the same length.
Value* shuffle(Reader& reader, const Statement& statement) {
  Value* left = reader.value(statement[0]);
  Value* right = reader.value(statement[1]);
  const Words lanes = statement.operands.drop_front(2);
  if (left->getType() == right->getType())
    return reader.builder.CreateShuffleVector(left, right,
                                              llvm::SmallVector<int>(lanes.begin(), lanes.end()));
  Value* result = llvm::UndefValue::get(reader.type(statement.type));
  const unsigned split = width_of(left->getType());
  for (uint32_t i = 0; i < lanes.size(); ++i) {
    if (lanes[i] == UINT32_MAX) continue;
    Value* lane =
        lanes[i] < split ? extract(reader, left, lanes[i]) : extract(reader, right, lanes[i] - split);
    result = insert(reader, result, lane, i);
  }
  return result;
}

/// Copies a value member by member into a type that differs at most in whether its structs are packed.
Value* copy_as(Reader& reader, Value* source, llvm::Type* type) {
  if (source->getType() == type) return source;
  Value* copy = llvm::PoisonValue::get(type);
  const uint64_t count = type->isArrayTy() ? type->getArrayNumElements() : type->getStructNumElements();
  for (uint32_t i = 0; i < count; ++i) {
    llvm::Type* part = llvm::ExtractValueInst::getIndexedType(type, i);
    copy = insert(reader, copy, copy_as(reader, extract(reader, source, i), part), i);
  }
  return copy;
}

}  // namespace

void add_composite_rules(Rules& rules) {
  rules[Op::OpCompositeConstruct] = construct;
  rules[Op::OpCompositeExtract] = [](Reader& r, const Statement& s) {
    return extract(r, r.value(s[0]), s.operands.drop_front());
  };
  rules[Op::OpCompositeInsert] = [](Reader& r, const Statement& s) {
    return insert(r, r.value(s[1]), r.value(s[0]), s.operands.drop_front(2));
  };
  rules[Op::OpVectorExtractDynamic] = [](Reader& r, const Statement& s) {
    return r.builder.CreateExtractElement(r.value(s[0]), r.value(s[1]));
  };
  rules[Op::OpVectorInsertDynamic] = [](Reader& r, const Statement& s) {
    return r.builder.CreateInsertElement(r.value(s[0]), r.value(s[1]), r.value(s[2]));
  };
  rules[Op::OpVectorShuffle] = shuffle;
  rules[Op::OpCopyObject] =
      rules[Op::OpExpectKHR] = [](Reader& r, const Statement& s) { return r.value(s[0]); };
  rules[Op::OpCopyLogical] = [](Reader& r, const Statement& s) {
    return copy_as(r, r.value(s[0]), r.type(s.type));
  };
}

}  // namespace weft::spirv

// Variables, addresses, loads, stores and copies.
#include "compiler/frontend/spirv/reader.h"

namespace weft::spirv {
namespace {

using llvm::Value;

struct MemoryAccess {
  bool is_volatile = false;
  llvm::MaybeAlign alignment;
};

llvm::MaybeAlign checked_alignment(uint64_t bytes) {
  if (bytes != 0 && !llvm::isPowerOf2_64(bytes)) throw ProgramError("an alignment is not a power of two");
  return llvm::MaybeAlign(bytes);
}

/// Consumes one set of memory operands from the front of `words`, if there is one.
MemoryAccess take_access(Words& words) {
  if (words.empty()) return {};
  const auto has = [mask = words.front()](spv::MemoryAccessMask bit) {
    return (mask & static_cast<uint32_t>(bit)) != 0;
  };
  const bool is_aligned = has(spv::MemoryAccessMask::Aligned);
  const MemoryAccess access{has(spv::MemoryAccessMask::Volatile),
                            checked_alignment(is_aligned ? words[1] : 0)};
  words = words.drop_front(is_aligned ? 2 : 1);
  return access;
}

Value* variable(Reader& reader, const Statement& statement) {
  const Binary& binary = reader.binary;
  if (binary.has(statement.result, Decoration::BuiltIn)) return nullptr;  // Reader::value emits it.
  llvm::Type* type = reader.pointee(statement.type);
  const llvm::Align alignment = std::max(
      reader.module.getDataLayout().getABITypeAlign(type),
      checked_alignment(binary.decoration(statement.result, Decoration::Alignment).value_or(0)).valueOrOne());
  if (spv::StorageClass{statement[0]} == spv::StorageClass::Function) {
    llvm::AllocaInst* local = reader.allocate(type);
    local->setAlignment(alignment);
    if (statement.size() > 1) reader.builder.CreateStore(reader.value(statement[1]), local);
    return local;
  }

  const unsigned space = reader.type(statement.type)->getPointerAddressSpace();
  if (space == private_space) throw ProgramError("a variable for input is not a built-in one");
  auto* global =
      new llvm::GlobalVariable(reader.module, type, space == constant_space,
                               llvm::GlobalValue::InternalLinkage, nullptr, "", nullptr, {}, space);
  global->setAlignment(alignment);
  apply_linkage(binary, statement.result, *global);
  if (space == local_space) {
    global->setInitializer(llvm::UndefValue::get(type));
  } else if (!is_imported(binary, statement.result)) {
    global->setInitializer(statement.size() > 1 ? reader.constant(statement[1])
                                                : llvm::Constant::getNullValue(type));
    if (binary.has(statement.result, Decoration::Constant)) global->setConstant(true);
  }
  return global;
}

/// As in Clang's IR, a bool is a byte in memory.
llvm::Type* stored_type(llvm::Type* type) {
  return type->isIntegerTy(1) ? type->getWithNewBitWidth(8) : type;
}

Value* load(Reader& reader, const Statement& statement) {
  Words rest = statement.operands.drop_front();
  const MemoryAccess access = take_access(rest);
  llvm::Type* type = reader.type(statement.type);
  Value* loaded = reader.builder.CreateAlignedLoad(stored_type(type), reader.value(statement[0]),
                                                   access.alignment, access.is_volatile);
  return reader.builder.CreateTrunc(loaded, type);
}

Value* store(Reader& reader, const Statement& statement) {
  Words rest = statement.operands.drop_front(2);
  const MemoryAccess access = take_access(rest);
  Value* value = reader.value(statement[1]);
  return reader.builder.CreateAlignedStore(reader.builder.CreateZExt(value, stored_type(value->getType())),
                                           reader.value(statement[0]), access.alignment, access.is_volatile);
}

Value* size_of_target(const Reader& reader, Id pointer, llvm::Type* result) {
  return llvm::ConstantInt::get(result,
                                reader.module.getDataLayout().getTypeAllocSize(reader.target_of(pointer)));
}

Value* copy_memory(Reader& reader, const Statement& statement) {
  const bool is_sized = statement.opcode == Op::OpCopyMemorySized;
  Words rest = statement.operands.drop_front(is_sized ? 3 : 2);
  const MemoryAccess to = take_access(rest);
  const MemoryAccess from = rest.empty() ? to : take_access(rest);
  Value* size = is_sized ? reader.builder.CreateZExtOrTrunc(reader.value(statement[2]), reader.size_type())
                         : size_of_target(reader, statement[0], reader.size_type());
  return reader.builder.CreateMemCpy(reader.value(statement[0]), to.alignment, reader.value(statement[1]),
                                     from.alignment, size, to.is_volatile || from.is_volatile);
}

Rule access_chain_rule(bool steps_first, bool in_bounds) {
  return [=](Reader& reader, const Statement& statement) {
    llvm::Type* type = reader.target_of(statement[0]);
    llvm::SmallVector<Value*> indices;
    if (!steps_first) indices.push_back(reader.builder.getInt32(0));
    for (const Id id : statement.operands.drop_front()) {
      const bool is_member =
          !indices.empty() && llvm::GetElementPtrInst::getIndexedType(type, indices)->isStructTy();
      indices.push_back(is_member ? reader.builder.getInt32(reader.number(id)) : reader.value(id));
    }
    Value* base = reader.value(statement[0]);
    return in_bounds ? reader.builder.CreateInBoundsGEP(type, base, indices)
                     : reader.builder.CreateGEP(type, base, indices);
  };
}

Value* pointer_difference(Reader& reader, const Statement& statement) {
  Value* difference = reader.builder.CreatePtrDiff(reader.target_of(statement[0]), reader.value(statement[0]),
                                                   reader.value(statement[1]));
  return reader.builder.CreateSExtOrTrunc(difference, reader.type(statement.type));
}

}  // namespace

void add_memory_rules(Rules& rules) {
  rules[Op::OpVariable] = variable;
  rules[Op::OpLoad] = load;
  rules[Op::OpStore] = store;
  rules[Op::OpCopyMemory] = rules[Op::OpCopyMemorySized] = copy_memory;
  rules[Op::OpAccessChain] = access_chain_rule(false, false);
  rules[Op::OpInBoundsAccessChain] = access_chain_rule(false, true);
  rules[Op::OpPtrAccessChain] = access_chain_rule(true, false);
  rules[Op::OpInBoundsPtrAccessChain] = access_chain_rule(true, true);
  rules[Op::OpPtrDiff] = pointer_difference;
  rules[Op::OpSizeOf] = [](Reader& r, const Statement& s) { return size_of_target(r, s[0], r.type(s.type)); };
}

}  // namespace weft::spirv

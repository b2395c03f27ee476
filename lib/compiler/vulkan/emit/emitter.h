// The state that the parts of emit_spirv share.
#pragma once

#include "compiler/vulkan/emit/emit.h"
#include "compiler/vulkan/emit/spirv_writer.h"
#include "compiler/vulkan/lower/native.h"

namespace weft::vulkan {

llvm::AtomicOrdering order_of(const llvm::Instruction& access);

/// An integer of 2 to 31 bits is held in a word, and one of 33 to 63 bits in a long, with zeros above it.
/// Without Traits::halves, so is a half.
class Emitter {
 public:
  Emitter(const Memory& memory, const Traits& traits, Shader& shader)
      : memory_(memory), traits_(traits), shader_(shader) {}

  // emit.cpp
  void emit_module(llvm::Function& entry, const Constructs& constructs, std::string* assembly);

 private:
  using Op = spv::Op;

  void emit_block(const llvm::BasicBlock& block, const Construct& construct);
  Id emit_instruction(const llvm::Instruction& instruction);
  Id emit_native(const Native& native, const llvm::Instruction& call);
  void declare_entry_point(Id function);

  // values.cpp
  Id emit(Op opcode, Id type, const Words& operands) {
    return out_.add_value(SpirvWriter::code, opcode, type, operands);
  }
  Id bool_type() { return out_.unique(Op::OpTypeBool, 0, {}); }
  Id integer_type(unsigned bits);
  Id word_type() { return integer_type(32); }
  /// The type that holds an integer in arithmetic.
  Id holder_type(unsigned bits) { return integer_type(bits <= 32 ? 32 : 64); }
  Id type_of(const llvm::Type* type);
  Id number(unsigned bits, uint64_t value);
  Id word(Word value) { return number(32, value.value); }
  Id id_of(const llvm::Value* value);
  Id specialization(uint32_t id);

  // arithmetic.cpp
  /// An integer or bool in its holder, with its sign or with zeros above it.
  Id extended(const llvm::Value* integer, bool is_signed);
  /// Brings the low bits of a holder into the form for an integer or bool of that width.
  Id truncated(Id holder, unsigned bits);
  Id resized(Id holder, unsigned from_bits, unsigned to_bits, bool is_signed);
  Id rounded_as_written(Id result);
  Id emit_binary(const llvm::BinaryOperator& operation);
  Id emit_comparison(const llvm::CmpInst& comparison);
  Id emit_cast(const llvm::CastInst& cast);
  Id emit_bit_cast(const llvm::CastInst& cast);

  // memory.cpp
  /// The type of a value in memory, where narrow integers have their own width.
  Id stored_type(const llvm::Type* type, unsigned space);
  Id pointer_type(spv::StorageClass storage, Id pointee) {
    return out_.unique(Op::OpTypePointer, 0, {storage, pointee});
  }
  Id add_global(spv::StorageClass storage, Id type);
  Id add_block_type(Id member);
  Id array_variable(uint32_t index);
  Id emit_pointer(const llvm::Instruction& access);
  Id read_builtin(const Native& builtin);
  Id read_pushed_word(uint32_t index);
  Words access_operands(const llvm::Instruction& access);
  Id emit_access(const llvm::Instruction& access);
  Id emit_atomic(const llvm::Instruction& access);
  void emit_fence(spv::Scope scope, llvm::AtomicOrdering order);

  const Memory& memory_;
  const Traits& traits_;
  Shader& shader_;
  SpirvWriter out_;
  Id glsl_ = 0;
  bool synchronizes_ = false;  ///< The function has a barrier, a fence or an ordered atomic operation.
  std::set<unsigned> float_widths_;
  Words globals_;  ///< The entry point's interface.
  llvm::DenseMap<const llvm::Value*, Id> ids_;
  std::map<uint32_t, Id> arrays_;
  std::map<uint32_t, Id> builtins_;
  std::map<uint32_t, Id> specializations_;
  std::map<std::pair<Id, bool>, Id> buffer_blocks_;  ///< By their member's type, and whether it is read-only.
  Id push_constants_ = 0;
};

}  // namespace weft::vulkan

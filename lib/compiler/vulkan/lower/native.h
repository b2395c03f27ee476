// A *native operation* is a call that stands for one instruction or value of SPIR-V which LLVM lacks.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <spirv/unified1/GLSL.std.450.h>

#include <spirv/unified1/spirv.hpp11>

namespace weft::vulkan {

struct Native {
  /// Each says what `number` is.
  enum class Kind : uint8_t {
    instruction,     ///< An spv::Op whose operands are all ids.
    glsl,            ///< An instruction of GLSL.std.450.
    builtin,         ///< An spv::BuiltIn. If it has three words, the operand chooses one.
    specialization,  ///< A SpecializationId.
    input_word,      ///< An offset among the shader's inputs.
    pushed_word,     ///< An index among the push constants.
    element,  ///< An index in Memory::arrays. The result points to the element that the operand chooses.
    address,  ///< Nothing. The result points to the buffer device address in the operand.
  };

  Kind kind;
  uint32_t number = 0;
  llvm::SmallVector<llvm::Value*, 4> operands = {};

  static std::optional<Native> of(const llvm::Value* value);
  /// Emits an operation whose result depends only on its operands.
  llvm::CallInst* emit(llvm::IRBuilderBase& builder, llvm::Type* result) const;
  /// Emits an operation that involves other invocations, and so must not be moved.
  llvm::CallInst* emit_ordered(llvm::IRBuilderBase& builder, llvm::Type* result) const;
};

inline Native instruction(spv::Op opcode, llvm::ArrayRef<llvm::Value*> operands) {
  return {Native::Kind::instruction, static_cast<uint32_t>(opcode), llvm::to_vector<4>(operands)};
}

/// Reads InputHeader::zero. Must precede assign_push_constants.
llvm::Value* emit_opaque_zero(llvm::IRBuilderBase& builder);

/// Emits an instruction of GLSL.std.450 for scalars, or for each element of vectors.
llvm::Value* emit_glsl(llvm::IRBuilderBase& builder, GLSLstd450 function,
                       llvm::ArrayRef<llvm::Value*> operands);

/// Calls a scalar function of kernel/emulation, on scalars or on each element of vectors. `result` is a
/// scalar type.
llvm::Value* call_emulation(llvm::IRBuilderBase& builder, const llvm::Twine& name, llvm::Type* result,
                            llvm::ArrayRef<llvm::Value*> operands);

}  // namespace weft::vulkan

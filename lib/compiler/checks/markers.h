// The calls that carry what mark_for_checks knows past the inliner. Each name is followed by a type's.
#pragma once

#include <llvm/IR/Instructions.h>

namespace weft::markers {

/// (address, object, size) returns the address of a variable.
inline constexpr llvm::StringLiteral object = "__weft_object.";
/// (object) returns the value of a scalar or vector variable that was just declared.
inline constexpr llvm::StringLiteral uninitialized = "__weft_uninitialized.";
/// (address, object, size) follows the declaration of an array or a struct.
inline constexpr llvm::StringLiteral declare = "__weft_declare.";
/// (condition) precedes a branch of the program's own.
inline constexpr llvm::StringLiteral branch = "__weft_branch.";
/// (image, x, y, z, writes). The built-in library calls this.
inline constexpr llvm::StringLiteral outside_image = "__weft_outside_image";

inline bool is(const llvm::Value& value, llvm::StringRef marker) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&value);
  return call != nullptr && call->getCalledOperand()->getName().starts_with(marker);
}

}  // namespace weft::markers

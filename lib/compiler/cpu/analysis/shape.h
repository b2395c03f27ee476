// The shape of a value says how it changes from one lane of a gang to the next.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/Instruction.h>

#include "compiler/cpu/analysis/gang.h"

namespace weft {

/// How far a stride can be trusted. Before an inexact stride is used, the generated code tests it for the
/// gang.
enum class Certainty : uint8_t {
  exact,
  if_all_active,    ///< Follows from no-wrap flags, which promise nothing for inactive lanes.
  unless_wrapping,  ///< Fails only if a narrower integer wraps within the gang.
  /// Fails where a clamp takes effect, a remainder restarts or a comparison changes its result.
  guess,
};

/// Unless it is varying, lane `i` of each row holds that row's *base* plus `i * stride`.
struct Shape {
  bool varying = false;
  int64_t stride = 0;    ///< In bytes, for a pointer.
  bool per_row = false;  ///< The rows may have different bases.
  Certainty certainty = Certainty::exact;
  /// No-wrap flags guarantee that a row's values do not wrap as signed integers.
  bool signed_linear = true;
  bool unsigned_linear = true;  ///< The same for unsigned integers.

  static Shape of_varying() { return {.varying = true}; }

  /// True if every lane's value certainly follows from the bases and the stride.
  bool exact() const { return !varying && certainty == Certainty::exact; }
  bool uniform() const { return exact() && stride == 0 && !per_row; }

  bool operator==(const Shape&) const = default;
};

/// Returns the shape of a value that may have either shape, such as a phi.
Shape join(const Shape& a, const Shape& b);

using ShapeOf = llvm::function_ref<Shape(const llvm::Value*)>;

/// Infers an instruction's shape from those of its operands. It must not be a phi or access memory.
Shape infer_shape(const llvm::Instruction& instruction, ShapeOf shape_of, const Gang& gang);

/// True if an extension, shift, division, comparison, minimum or maximum treats its operands as signed.
bool reads_signed(const llvm::Instruction& instruction);

}  // namespace weft

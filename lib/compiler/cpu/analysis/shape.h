// How a value changes from one work-item of a gang to the next.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/Instruction.h>

#include "compiler/cpu/analysis/gang.h"

namespace weft {

/// How far a stride can be trusted. What is not certain is tested once per gang, where it matters.
enum class Certainty : uint8_t {
  exact,
  if_all_active,    ///< It rests on no-wrap flags, which promise nothing for lanes that do not use the value.
  unless_wrapping,  ///< It fails only where a narrower integer wraps within the gang.
  guess,            ///< It fails at edges: where a clamp bites, a remainder restarts, or a comparison flips.
};

/// Unless it is varying, lane `i` of each row holds that row's *base* plus `i * stride`.
struct Shape {
  bool varying = false;
  int64_t stride = 0;    ///< In bytes, for a pointer.
  bool per_row = false;  ///< The rows may have different bases.
  Certainty certainty = Certainty::exact;
  bool signed_linear = true;    ///< No-wrap flags promise that a row does not wrap as signed numbers.
  bool unsigned_linear = true;  ///< The same as unsigned numbers.

  static Shape of_varying() { return {.varying = true}; }

  /// The bases alone give every lane.
  bool exact() const { return !varying && certainty == Certainty::exact; }
  bool uniform() const { return exact() && stride == 0 && !per_row; }

  bool operator==(const Shape&) const = default;
};

/// The shape of a value that may have either.
Shape join(const Shape& a, const Shape& b);

using ShapeOf = llvm::function_ref<Shape(const llvm::Value*)>;

/// The shape of an instruction that touches no memory and is no phi, from those of its operands.
Shape infer_shape(const llvm::Instruction& instruction, ShapeOf shape_of, const Gang& gang);

/// Whether a widening, shift, division, comparison, minimum or maximum reads its operands as signed.
bool reads_signed(const llvm::Instruction& instruction);

}  // namespace weft

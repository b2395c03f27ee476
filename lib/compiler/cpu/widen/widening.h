// The interface between the files of the `widen` pass. widen.cpp handles control flow, and calls the
// functions below for everything else.
#pragma once

#include "compiler/cpu/widen/gang_builder.h"
#include "compiler/cpu/widen/ignored_values.h"
#include "compiler/cpu/widen/remarks.h"

namespace weft {

/// The widened form of one value. The value's shape decides which members are set.
struct Wide {
  /// Unless the shape is exact: one vector for each part (ir/parts.h).
  Values parts;
  /// Unless the shape is varying: the value in the first lane of each row, or a single value for all rows.
  Values bases;
  /// If there are bases but the shape is not exact: an i1 that is true if the stride holds in every active
  /// lane.
  llvm::Value* holds = nullptr;
};

class Widening {
 public:
  Widening(const Divergence& divergence, GangBuilder& builder, const VectorUnit& unit, Remarks& remarks)
      : builder(builder),
        unit(unit),
        remarks(remarks),
        divergence_(divergence),
        ignored_(find_ignored_values(divergence)) {}

  Shape shape(const llvm::Value* value) const { return divergence_.shape(value); }
  bool may_be_ignored(const llvm::Instruction& value) const { return ignored_.contains(&value); }
  void define(const llvm::Value* value, Wide wide) { values_[value] = std::move(wide); }

  /// These return vectors for a value of any shape. They emit code if only the value's bases are stored.
  Values parts(llvm::Value* value);
  llvm::Value* vector(llvm::Value* scalar) { return parts(scalar).front(); }

  /// These need a shape that is not varying.
  llvm::Value* base(llvm::Value* value, unsigned row = 0) const;
  llvm::Value* holds(llvm::Value* value) const;
  /// Emits the value of one lane in a row, from its base and stride.
  llvm::Value* in_lane(llvm::Value* value, unsigned row, unsigned lane);

  /// Returns the number of bases that a value of this shape has.
  unsigned base_count(const Shape& shape) const { return shape.per_row ? builder.gang().rows : 1; }

  GangBuilder& builder;
  const VectorUnit& unit;
  Remarks& remarks;
  llvm::Value* mask = nullptr;  ///< The current block's mask.

 private:
  const Divergence& divergence_;
  SetOfInstructions ignored_;
  llvm::DenseMap<const llvm::Value*, Wide> values_;
};

/// Emits the bases of an instruction whose shape is not varying, and the test of its stride. In
/// widen_bases.cpp.
Wide widen_bases(Widening& widening, llvm::Instruction& instruction);

/// Emits the vectors of an instruction whose shape is not exact. In widen_operations.cpp.
Values widen_operation(Widening& widening, llvm::Instruction& instruction);

/// Widens an integer division or remainder. In widen_division.cpp.
llvm::Value* widen_division(Widening& widening, llvm::BinaryOperator& operation);

/// The fallback for any instruction: runs it unchanged, once for each active lane.
Values widen_lane_by_lane(Widening& widening, llvm::Instruction& instruction);

/// Widens a load or store that is not uniform. In widen_memory.cpp.
Values widen_access(Widening& widening, llvm::Instruction& access);

/// Widens an atomic read-modify-write. In widen_atomics.cpp.
Values widen_update(Widening& widening, llvm::AtomicRMWInst& update);

/// Calls the function that frame_subroutine made. In widen_subroutines.cpp.
Values widen_subroutine_call(Widening& widening, llvm::CallInst& call);

/// Widens a primitive that depends on the gang, such as a ballot. Returns nothing for other calls. In
/// widen_primitives.cpp.
std::optional<Wide> widen_primitive(Widening& widening, llvm::CallInst& call);

}  // namespace weft

// What the files of `widen` share. widen.cpp handles control flow, and calls the functions below for the
// rest.
#pragma once

#include "compiler/cpu/widen/gang_builder.h"
#include "compiler/cpu/widen/ignored_values.h"
#include "compiler/cpu/widen/remarks.h"

namespace weft {

/// One value of the work-item's function, for the whole gang. Its shape decides which members are set.
struct Wide {
  /// Unless the shape is exact: a vector for each part.
  Values parts;
  /// Unless the shape is varying: the first lane of each row, or one for all rows.
  Values bases;
  /// With bases that are not exact: an i1 that tells whether they and the stride give every active lane.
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

  /// These work for any shape, and emit code if the value is kept as its bases.
  Values parts(llvm::Value* value);
  llvm::Value* vector(llvm::Value* scalar) { return parts(scalar).front(); }

  /// These need a shape that is not varying.
  llvm::Value* base(llvm::Value* value, unsigned row = 0) const;
  llvm::Value* holds(llvm::Value* value) const;
  /// The value in lane `lane` of a row.
  llvm::Value* in_lane(llvm::Value* value, unsigned row, unsigned lane);

  /// How many bases a value of this shape has.
  unsigned base_count(const Shape& shape) const { return shape.per_row ? builder.gang().rows : 1; }

  GangBuilder& builder;
  const VectorUnit& unit;
  Remarks& remarks;
  llvm::Value* mask = nullptr;  ///< Of the current block.

 private:
  const Divergence& divergence_;
  SetOfInstructions ignored_;
  llvm::DenseMap<const llvm::Value*, Wide> values_;
};

/// The bases of an instruction whose shape is not varying, and the test that they hold. In widen_bases.cpp.
Wide widen_bases(Widening& widening, llvm::Instruction& instruction);

/// The vectors of an instruction whose shape is not exact. In widen_operations.cpp.
Values widen_operation(Widening& widening, llvm::Instruction& instruction);

/// Integer quotients and remainders. In widen_division.cpp.
llvm::Value* widen_division(Widening& widening, llvm::BinaryOperator& operation);

/// Runs an instruction as it is, once for each active work-item. That is right for any instruction.
Values widen_lane_by_lane(Widening& widening, llvm::Instruction& instruction);

/// Loads and stores that are not uniform. In widen_memory.cpp.
Values widen_access(Widening& widening, llvm::Instruction& access);

/// Atomic read-modify-write operations. In widen_atomics.cpp.
Values widen_update(Widening& widening, llvm::AtomicRMWInst& update);

/// The primitives that see the gang, such as ballots and shuffles. Empty for others. In widen_primitives.cpp.
std::optional<Wide> widen_primitive(Widening& widening, llvm::CallInst& call);

}  // namespace weft

#include <llvm/Support/SaveAndRestore.h>

#include "compiler/cpu/analysis/marks.h"
#include "compiler/cpu/widen/access.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/parts.h"

namespace weft {

using namespace llvm;

namespace {

std::optional<GangAccess> describe(Widening& widening, Instruction& instruction) {
  Type* type = getLoadStoreType(&instruction);
  if (instruction.isAtomic() || type->isAggregateType()) return std::nullopt;
  Type* element = type->getScalarType();
  const uint64_t bits = instruction.getDataLayout().getTypeSizeInBits(element);
  if (bits < 8 || bits > 64 || !isPowerOf2_64(bits)) return std::nullopt;

  auto* store = dyn_cast<StoreInst>(&instruction);
  return GangAccess{.pointer = getLoadStorePointerOperand(&instruction),
                    .type = type,
                    .element = element,
                    .count = static_cast<unsigned>(part_types(type).size()),
                    .element_bytes = static_cast<unsigned>(bits / 8),
                    .alignment = commonAlignment(getLoadStoreAlignment(&instruction), bits / 8),
                    .stored = store ? widening.parts(store->getValueOperand()) : Values{},
                    .streams = instruction.hasMetadata(marks::streaming),
                    .is_volatile = instruction.isVolatile()};
}

/// LLVM has no volatile form of a masked access or a gather. So a gang makes one volatile access if all its
/// lanes are active and their elements adjacent, and otherwise one for each lane.
Values widen_volatile(Widening& widening, Instruction& instruction, const GangAccess& access) {
  const auto by_lanes = [&] { return widen_lane_by_lane(widening, instruction); };
  const Shape shape = widening.shape(access.pointer);
  if (shape.varying || shape.stride != access.count * access.element_bytes ||
      !suits_block_access(widening, access))
    return by_lanes();
  GangBuilder& builder = widening.builder;
  Value* is_block = widening.holds(access.pointer);
  if (widening.mask) is_block = builder.CreateAnd(builder.all(widening.mask), is_block);
  const auto as_blocks = [&] {
    const SaveAndRestore<Value*> unmasked(widening.mask, nullptr);
    const Values parts = access_blocks(widening, access);
    return instruction.use_empty() ? Values{} : parts;
  };
  return builder.choose(isa<Constant>(is_block) ? is_block : builder.CreateFreeze(is_block), as_blocks,
                        by_lanes);
}

}  // namespace

Values widen_access(Widening& widening, Instruction& instruction) {
  const std::optional<GangAccess> access = describe(widening, instruction);
  if (!access) return widen_lane_by_lane(widening, instruction);
  if (access->is_volatile) return widen_volatile(widening, instruction, *access);

  const Shape shape = widening.shape(access->pointer);
  const bool as_blocks = !shape.varying && suits_block_access(widening, *access);
  const bool as_one = !shape.varying && shape.stride == 0 && !access->is_store() &&
                      (!widening.mask || widening.builder.gang().rows == 1);
  const bool as_spaced = !shape.varying && shape.certainty != Certainty::guess && !widening.mask;
  const StringRef scattered = access->is_store() ? "scatter" : "gather";
  if (!as_blocks && !as_one)
    widening.remarks.add(instruction, scattered + ": the work-items' addresses are " +
                                          (shape.varying ? "not known to be adjacent"
                                                         : std::to_string(shape.stride) + " bytes apart"));
  else if (shape.certainty == Certainty::guess)
    widening.remarks.add(instruction, scattered + " at edges: where the index steps, restarts or is clamped");
  if (!as_blocks && !as_one && !as_spaced) return access_scattered(widening, *access, false);

  const auto by_stride = [&] {
    if (as_one) return load_once(widening, *access);
    return as_blocks ? access_blocks(widening, *access) : access_spaced(widening, *access);
  };
  if (shape.exact() || (shape.certainty == Certainty::if_all_active && !widening.mask)) return by_stride();
  return widening.builder.choose(
      widening.builder.CreateFreeze(widening.holds(access->pointer)), by_stride,
      [&] { return access_scattered(widening, *access, shape.certainty != Certainty::guess); });
}

}  // namespace weft

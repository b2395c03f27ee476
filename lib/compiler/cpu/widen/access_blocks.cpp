// Widens accesses whose lanes are adjacent in memory, or nearly so, into vector accesses to one *block* of
// memory.
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>

#include "abi/launch_record.h"
#include "compiler/cpu/analysis/marks.h"
#include "compiler/cpu/analysis/scattered.h"
#include "compiler/cpu/widen/access.h"
#include "compiler/ir/cache_line.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/primitives.h"

namespace weft {

using namespace llvm;

namespace {

/// The largest stride, in elements, that is accessed as one vector.
constexpr unsigned widest_stride = 8;

/// Returns the index in the block of one lane's element. The block starts at the lowest address.
int position(unsigned lanes, int stride, unsigned lane, unsigned element) {
  return (stride < 0 ? lanes - 1 - lane : lane) * std::abs(stride) + element;
}

/// Emits the access of one row of the gang.
class Block {
 public:
  Block(Widening& widening, const GangAccess& access, unsigned row)
      : widening_(widening),
        builder_(widening.builder),
        access_(access),
        row_(row),
        lanes_(builder_.gang().lanes),
        stride_(widening.shape(access.pointer).stride / access.element_bytes),
        type_(FixedVectorType::get(access.element, (lanes_ - 1) * std::abs(stride_) + access.count)),
        start_(widening.in_lane(access.pointer, row, stride_ < 0 ? lanes_ - 1 : 0)) {}

  /// Returns the loaded vectors, or nothing for a store.
  Values run(Value* mask) {
    Value* value = access_.is_store() ? interleave() : nullptr;
    const Values block = mask ? under_mask(builder_.row(mask, row_), value) : unmasked(value);
    return value ? Values{} : deinterleave(builder_, block.front(), lanes_, access_.count, stride_);
  }

 private:
  Value* interleave() {
    SmallVector<int> order(type_->getNumElements());
    Values parts;
    for (auto [element, part] : enumerate(access_.stored)) {
      parts.push_back(builder_.row(part, row_));
      for (unsigned lane = 0; lane < lanes_; ++lane)
        order[position(lanes_, stride_, lane, element)] = element * lanes_ + lane;
    }
    return builder_.CreateShuffleVector(builder_.concatenate(parts), order);
  }

  /// Expands a mask of lanes into a mask of the block's elements. The gaps, which only a load has, are masked
  /// off.
  Value* spread(Value* mask) {
    SmallVector<int> order(type_->getNumElements(), lanes_);
    for (unsigned lane = 0; lane < lanes_; ++lane)
      for (unsigned element = 0; element < access_.count; ++element)
        order[position(lanes_, stride_, lane, element)] = lane;
    return builder_.CreateShuffleVector(mask, Constant::getNullValue(mask->getType()), order);
  }

  Values unmasked(Value* value) {
    if (!value) return {builder_.CreateAlignedLoad(type_, start_, access_.alignment, access_.is_volatile)};
    const auto plainly = [&] {
      builder_.CreateAlignedStore(value, start_, access_.alignment, access_.is_volatile);
      return Values{};
    };
    if (!access_.streams || type_->getPrimitiveSizeInBits() / 8 % cache_line_bytes != 0) return plainly();
    Value* misalignment =
        builder_.CreateAnd(builder_.CreatePtrToInt(start_, size_type(builder_)), cache_line_bytes - 1);
    return builder_.choose(builder_.CreateIsNull(misalignment), [&] { return streamed(value); }, plainly);
  }

  Values streamed(Value* value) {
    StoreInst* store = builder_.CreateAlignedStore(value, start_, Align(cache_line_bytes));
    store->setMetadata(LLVMContext::MD_nontemporal,
                       MDNode::get(store->getContext(), ConstantAsMetadata::get(builder_.getInt32(1))));
    return {};
  }

  Values no_access() const { return access_.is_store() ? Values{} : Values{Constant::getNullValue(type_)}; }

  /// True if the whole block may be read and written back: it exists if any lane is active, and no other
  /// thread uses it.
  bool owns_block() const {
    if (access_.pointer->getType()->getPointerAddressSpace() == local_space)
      return type_->getNumElements() * access_.element_bytes <= arena_margin;
    const auto* variable = dyn_cast<AllocaInst>(getUnderlyingObject(access_.pointer));
    return variable && variable->hasMetadata(marks::interleaved) && stride_ == 1;
  }

  Values blended(Value* mask, Value* value) {
    const Values old = unmasked(nullptr);
    return value ? unmasked(builder_.CreateSelect(spread(mask), value, old.front())) : old;
  }

  Values masked(Value* mask, Value* value) {
    if (value) {
      builder_.CreateMaskedStore(value, start_, access_.alignment, spread(mask));
      return {};
    }
    // LLVM 22's InstCombine merges a masked load into a later select on the same mask, and so moves it past
    // any store between them. It does not look through a freeze.
    return {builder_.CreateFreeze(
        builder_.CreateMaskedLoad(type_, start_, access_.alignment, spread(mask), no_access().front()))};
  }

  /// Emulates a masked access with a loop over the active lanes. LLVM would emit a branch for each element.
  Values one_by_one(Value* mask, Value* value) {
    Type* index = builder_.getInt32Ty();
    Values inputs{builder_.CreateStepVector(FixedVectorType::get(index, type_->getNumElements()))};
    if (value) inputs.push_back(value);
    return builder_.for_active_lanes(spread(mask), inputs, [&](ArrayRef<Value*> lane) {
      Value* address = builder_.CreateGEP(access_.element, start_, lane.front());
      if (!value) return Values{builder_.CreateAlignedLoad(access_.element, address, access_.alignment)};
      builder_.CreateAlignedStore(lane.back(), address, access_.alignment);
      return Values{};
    });
  }

  Values under_mask(Value* mask, Value* value) {
    const VectorUnit& unit = widening_.unit;
    // Even where masked accesses exist, a load cannot take its value from a pending masked store.
    if (owns_block() && builder_.gang().rows == 1) return blended(mask, value);
    if (unit.masked_bytes) return masked(mask, value);
    if (owns_block()) {
      return builder_.choose(
          builder_.any(mask), [&] { return blended(mask, value); }, [&] { return no_access(); });
    }
    const bool has_instruction = unit.masked_memory && access_.element_bytes >= 4;
    if (has_instruction && !value) return masked(mask, value);
    // AVX's masked stores are slow on many processors, so avoid one when all lanes are active.
    return builder_.choose(
        builder_.all(mask), [&] { return unmasked(value); },
        [&] { return has_instruction ? masked(mask, value) : one_by_one(mask, value); });
  }

  Widening& widening_;
  GangBuilder& builder_;
  const GangAccess& access_;
  unsigned row_;
  unsigned lanes_;
  int stride_;  ///< In elements.
  FixedVectorType* type_;
  Value* start_;
};

}  // namespace

bool suits_block_access(const Widening& widening, const GangAccess& access) {
  const int64_t bytes = widening.shape(access.pointer).stride;
  const uint64_t stride = std::abs(bytes) / access.element_bytes;
  if (stride == 0 || bytes % access.element_bytes != 0 || stride > widest_stride) return false;
  if (access.is_store()) return stride == access.count;
  // Under a mask, lanes must not overlap, so that each element has one mask bit.
  return stride <= max_load_sparsity * access.count && (stride >= access.count || !widening.mask);
}

Values deinterleave(GangBuilder& builder, Value* block, unsigned lanes, unsigned count, int stride) {
  if (stride == 1 && count == 1) return {block};
  Values parts;
  for (unsigned element = 0; element < count; ++element) {
    SmallVector<int> order;
    for (unsigned lane = 0; lane < lanes; ++lane) order.push_back(position(lanes, stride, lane, element));
    parts.push_back(builder.CreateShuffleVector(block, order));
  }
  return parts;
}

Values access_blocks(Widening& widening, const GangAccess& access) {
  // Rows that read the same memory share one load.
  const bool rows_alike = !access.is_store() && !widening.shape(access.pointer).per_row && !widening.mask;
  SmallVector<Values> rows_of_part(access.is_store() ? 0 : access.count);
  Values parts;
  for (unsigned row = 0; row < widening.builder.gang().rows; ++row) {
    if (row == 0 || !rows_alike) parts = Block(widening, access, row).run(widening.mask);
    for (auto [rows, part] : zip(rows_of_part, parts)) rows.push_back(part);
  }
  return map_to_vector<4>(rows_of_part,
                          [&](const Values& rows) { return widening.builder.concatenate(rows); });
}

}  // namespace weft

// Widens accesses whose lanes are far apart in memory, or at unknown addresses.
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Operator.h>

#include <numeric>

#include "compiler/cpu/widen/access.h"
#include "compiler/ir/llvm_compat.h"
#include "compiler/ir/parts.h"
#include "compiler/ir/primitives.h"

namespace weft {

using namespace llvm;

namespace {

/// The addresses of a gang, as `base + index * sizeof(unit)`. Without a base, `index` is the pointers
/// themselves.
struct Addresses {
  Value* base = nullptr;
  Type* unit = nullptr;
  Value* index = nullptr;

  Value* at(GangBuilder& builder, Value* lanes) const {
    return base ? builder.CreateGEP(unit, base, lanes) : lanes;
  }
};

/// Returns the index as a vector of signed 32-bit integers, or null if it may need more bits.
Value* narrow_index(Widening& widening, Value* index) {
  const auto* extension = dyn_cast<CastInst>(index);
  if (!extension || !isa<SExtInst, ZExtInst>(extension)) return nullptr;
  const bool is_signed = reads_signed(*extension);
  if (extension->getSrcTy()->getIntegerBitWidth() > (is_signed ? 32 : 31)) return nullptr;
  GangBuilder& builder = widening.builder;
  return builder.CreateIntCast(widening.vector(extension->getOperand(0)), builder.wide(builder.getInt32Ty()),
                               is_signed);
}

/// Splits a chain of GEPs into a uniform base and a varying index. 32-bit indices need half as many registers
/// and gather instructions as 64-bit pointers.
Addresses find_addresses(Widening& widening, Value* pointer) {
  GangBuilder& builder = widening.builder;
  const DataLayout& layout = builder.GetInsertBlock()->getDataLayout();
  const unsigned bits = layout.getIndexTypeSizeInBits(pointer->getType());
  OffsetTerms terms;
  APInt constant(bits, 0);
  Value* root = pointer;
  while (!widening.shape(root).uniform()) {
    auto* step = dyn_cast<GEPOperator>(root);
    if (!step || !step->collectOffset(layout, bits, terms, constant))
      return {.index = widening.vector(pointer)};
    root = step->getPointerOperand();
  }

  Type* size = builder.getIntNTy(bits);
  Value* base = builder.CreatePtrAdd(widening.base(root), builder.getInt(constant));
  SmallVector<std::pair<Value*, int64_t>> varying;
  int64_t unit = 8;  // The largest scale of x86's addressing modes.
  for (const auto& [index, scale] : terms) {
    if (widening.shape(index).uniform()) {
      base = builder.CreatePtrAdd(
          base,
          builder.CreateMul(builder.CreateSExtOrTrunc(widening.base(index), size), builder.getInt(scale)));
    } else {
      varying.emplace_back(index, scale.getSExtValue());
      unit = std::gcd(unit, scale.getSExtValue());
    }
  }
  Addresses addresses{.base = base, .unit = ArrayType::get(builder.getInt8Ty(), unit)};
  if (varying.size() == 1 && varying.front().second == unit)
    addresses.index = narrow_index(widening, varying.front().first);
  if (addresses.index) return addresses;

  // Offsets in local memory fit 32 bits, but only if the base is near the object. Otherwise a huge uniform
  // term could be cancelled by a huge varying one.
  const Value* object = root->stripAndAccumulateConstantOffsets(layout, constant, /*AllowNonInbounds=*/true);
  const bool starts_near = varying.size() == terms.size() && constant.isSignedIntN(30) &&
                           (isa<Argument>(object) || primitive_of(object) == Primitive::local_memory);
  const bool small = pointer->getType()->getPointerAddressSpace() == local_space && starts_near;
  Type* indices = builder.wide(small ? builder.getInt32Ty() : size);
  addresses.index = Constant::getNullValue(indices);
  for (const auto& [index, scale] : varying) {
    Value* term = builder.CreateMul(builder.CreateSExtOrTrunc(widening.vector(index), indices),
                                    ConstantInt::getSigned(indices, scale / unit));
    addresses.index = builder.CreateAdd(term, addresses.index);
  }
  return addresses;
}

Value* element_address(GangBuilder& builder, const GangAccess& access, Value* address, unsigned element) {
  return element == 0 ? address : builder.CreateConstGEP1_32(access.element, address, element);
}

/// Emits one lane's access. For a store, `stored` holds that lane's elements.
Values access_lane(GangBuilder& builder, const GangAccess& access, Value* address, ArrayRef<Value*> stored) {
  if (!access.is_store())
    return take_apart(builder, builder.CreateAlignedLoad(access.type, address, access.alignment));
  builder.CreateAlignedStore(put_together(builder, access.type, stored), address, access.alignment);
  return {};
}

/// Treats the vectors as the rows of square matrices that lie side by side, and transposes each matrix. Each
/// round interleaves half rows, which takes one instruction if a matrix row has 128 bits.
Values transpose_squares(GangBuilder& builder, Values rows) {
  const unsigned side = rows.size();
  const unsigned size = length(rows.front());
  for (unsigned done = 1; done < side; done *= 2) {
    Values next;
    for (unsigned row = 0; row < side; ++row) {
      SmallVector<int> order;
      for (unsigned i = 0; i < size; ++i)
        order.push_back(i % 2 * size + i - i % side + (row % 2 * side + i % side) / 2);
      next.push_back(builder.CreateShuffleVector(rows[row / 2], rows[row / 2 + side / 2], order));
    }
    rows = next;
  }
  return rows;
}

/// Accesses a short vector of n elements for each lane, and transposes each n lanes as a square matrix.
Values access_transposed(GangBuilder& builder, const GangAccess& access,
                         function_ref<Value*(unsigned)> address_of) {
  const unsigned side = access.count;
  const unsigned width = builder.gang().width();
  if (access.is_store()) {
    const Values rows = transpose_squares(builder, access.stored);
    for (unsigned lane = 0; lane < width; ++lane) {
      Value* own =
          builder.CreateShuffleVector(rows[lane % side], createSequentialMask(lane - lane % side, side, 0));
      builder.CreateAlignedStore(own, address_of(lane), access.alignment);
    }
    return {};
  }
  Values rows;
  for (unsigned row = 0; row < side; ++row) {
    Values lanes;
    for (unsigned lane = row; lane < width; lane += side)
      lanes.push_back(builder.CreateAlignedLoad(access.type, address_of(lane), access.alignment));
    rows.push_back(builder.concatenate(lanes));
  }
  return transpose_squares(builder, rows);
}

/// Emits every lane's access, without a loop.
Values access_all_lanes(GangBuilder& builder, const GangAccess& access,
                        function_ref<Value*(unsigned)> address_of) {
  const unsigned width = builder.gang().width();
  // Shuffling whole short vectors is faster than moving their elements one at a time.
  if (access.count > 1 && width % access.count == 0) return access_transposed(builder, access, address_of);
  if (access.count > 1 && !access.is_store()) {
    Values lanes;
    for (unsigned lane = 0; lane < width; ++lane)
      lanes.push_back(builder.CreateAlignedLoad(access.type, address_of(lane), access.alignment));
    return deinterleave(builder, builder.concatenate(lanes), width, access.count, access.count);
  }
  unsigned lane = 0;
  return builder.for_all_lanes(access.stored, [&](ArrayRef<Value*> stored) {
    return access_lane(builder, access, address_of(lane++), stored);
  });
}

Values use_instructions(Widening& widening, const GangAccess& access, const Addresses& addresses) {
  GangBuilder& builder = widening.builder;
  Values parts;
  for (unsigned element = 0; element < access.count; ++element) {
    Addresses shifted = addresses;
    Value*& start = shifted.base ? shifted.base : shifted.index;
    start = element_address(builder, access, start, element);
    Value* pointers = shifted.at(builder, shifted.index);
    Type* type = builder.wide(access.element);
    if (access.is_store())
      builder.CreateMaskedScatter(access.stored[element], pointers, access.alignment, widening.mask);
    else
      parts.push_back(builder.CreateMaskedGather(type, pointers, access.alignment, widening.mask,
                                                 Constant::getNullValue(type)));
  }
  return parts;
}

}  // namespace

Values access_spaced(Widening& widening, const GangAccess& access) {
  const unsigned lanes = widening.builder.gang().lanes;
  return access_all_lanes(widening.builder, access, [&](unsigned lane) {
    return widening.in_lane(access.pointer, lane / lanes, lane % lanes);
  });
}

Values load_once(Widening& widening, const GangAccess& access) {
  GangBuilder& builder = widening.builder;
  SmallVector<Values> rows_of_part(access.count);
  for (unsigned row = 0; row < builder.gang().rows; ++row)
    for (auto [rows, part] :
         zip(rows_of_part, access_lane(builder, access, widening.base(access.pointer, row), {})))
      rows.push_back(builder.CreateVectorSplat(builder.gang().lanes, part));
  return map_to_vector<4>(rows_of_part, [&](const Values& rows) { return builder.concatenate(rows); });
}

Values update_all_lanes(Widening& widening, AtomicRMWInst& update) {
  GangBuilder& builder = widening.builder;
  const Addresses addresses = find_addresses(widening, update.getPointerOperand());
  const auto index = builder.through_memory(addresses.index);
  unsigned lane = 0;
  return builder.for_all_lanes(widening.vector(update.getValOperand()), [&](ArrayRef<Value*> operand) {
    Instruction* copy = update.clone();
    copy->setOperand(0, addresses.at(builder, index(lane++)));
    copy->setOperand(1, operand.front());
    return Values{builder.Insert(copy)};
  });
}

Values access_scattered(Widening& widening, const GangAccess& access, bool rare) {
  GangBuilder& builder = widening.builder;
  const Addresses addresses = find_addresses(widening, access.pointer);
  const bool has_instruction =
      access.element_bytes >= 4 && (access.is_store() ? widening.unit.scatters : widening.unit.gathers);
  // Scattering each element on its own could mix the short vectors of two work-items that store to one place.
  const bool whole_lanes_are_better =
      access.count > 1 && (access.is_store() || (!rare && access.count * access.element_bytes > 8));
  if (has_instruction && !whole_lanes_are_better) return use_instructions(widening, access, addresses);

  if (!rare && (!widening.mask || !access.is_store())) {
    // A basic block with a load never runs without an active lane.
    Value* index = builder.with_safe_lanes(addresses.index, widening.mask);
    return access_all_lanes(builder, access, [&](unsigned lane) {
      return addresses.at(builder, builder.CreateExtractElement(index, lane));
    });
  }
  Values inputs{addresses.index};
  append_range(inputs, access.stored);
  return builder.for_active_lanes(widening.mask, inputs, [&](ArrayRef<Value*> lane) {
    return access_lane(builder, access, addresses.at(builder, lane.front()), lane.drop_front());
  });
}

}  // namespace weft

// Accesses whose lanes are far apart in memory, or anywhere.
#include <llvm/IR/Operator.h>

#include <numeric>

#include "compiler/analysis/primitives.h"
#include "compiler/llvm_compat.h"
#include "compiler/vectorize/access.h"
#include "compiler/vectorize/parts.h"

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

/// An index as 32 signed bits, if that is all it has.
Value* narrow_index(Widening& widening, Value* index) {
  const auto* extension = dyn_cast<CastInst>(index);
  if (!extension || !isa<SExtInst, ZExtInst>(extension)) return nullptr;
  const bool is_signed = reads_signed(*extension);
  if (extension->getSrcTy()->getIntegerBitWidth() > (is_signed ? 32 : 31)) return nullptr;
  GangBuilder& builder = widening.builder;
  return builder.CreateIntCast(widening.vector(extension->getOperand(0)), builder.wide(builder.getInt32Ty()),
                               is_signed);
}

/// Takes the uniform part out of a chain of address computations. Offsets of 32 bits take half the registers
/// and half the gather instructions that pointers do.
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
  int64_t unit = 8;  // The largest scale that address modes have.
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

  // Local memory is small. The uniform part may be far off on its own, so only sums without one are narrowed.
  const bool small =
      pointer->getType()->getPointerAddressSpace() == local_space && varying.size() == terms.size();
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

/// One lane's access. For a store, `stored` is that lane of each part.
Values access_lane(GangBuilder& builder, const GangAccess& access, Value* address, ArrayRef<Value*> stored) {
  if (!access.is_store())
    return take_apart(builder, builder.CreateAlignedLoad(access.type, address, access.alignment));
  builder.CreateAlignedStore(put_together(builder, access.type, stored), address, access.alignment);
  return {};
}

/// Every lane's access, as straight code.
Values access_all_lanes(GangBuilder& builder, const GangAccess& access,
                        function_ref<Value*(unsigned)> address_of) {
  const unsigned width = builder.gang().width();
  if (!access.is_store() && access.count > 1) {
    // Shuffling whole short vectors beats moving their elements one at a time.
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

Values access_scattered(Widening& widening, const GangAccess& access, bool rare) {
  GangBuilder& builder = widening.builder;
  const Addresses addresses = find_addresses(widening, access.pointer);
  const bool has_instruction =
      access.element_bytes >= 4 && (access.is_store() ? widening.unit.mask_registers : widening.unit.gathers);
  // Scattering each element on its own could mix the short vectors of two work-items that store to one place.
  const bool whole_lanes_are_better =
      access.count > 1 && (access.is_store() || (!widening.mask && access.count > 2));
  if (has_instruction && !whole_lanes_are_better) return use_instructions(widening, access, addresses);

  if (!widening.mask && !rare) {
    return access_all_lanes(builder, access, [&](unsigned lane) {
      return addresses.at(builder, builder.CreateExtractElement(addresses.index, lane));
    });
  }
  Values inputs{addresses.index};
  append_range(inputs, access.stored);
  return builder.for_active_lanes(widening.mask, inputs, [&](ArrayRef<Value*> lane) {
    return access_lane(builder, access, addresses.at(builder, lane.front()), lane.drop_front());
  });
}

}  // namespace weft

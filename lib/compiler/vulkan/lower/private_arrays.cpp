#include "compiler/vulkan/lower/private_arrays.h"

#include <llvm/ADT/SetVector.h>

#include "compiler/ir/editing.h"
#include "compiler/ir/error.h"
#include "compiler/vulkan/lower/addresses.h"

namespace weft::vulkan {

using namespace llvm;

namespace {

struct Derived {
  SetVector<Value*> pointers;
  unsigned widest_bits = 8;  ///< Of the accesses.
};

/// Returns nothing if a pointer into the variable escapes, or is chosen against a pointer into another.
std::optional<Derived> pointers_into(AllocaInst& variable) {
  Derived derived;
  derived.pointers.insert(&variable);
  for (size_t i = 0; i < derived.pointers.size(); ++i) {
    for (User* user : derived.pointers[i]->users()) {
      if (isa<GetElementPtrInst, PHINode, SelectInst>(user))
        derived.pointers.insert(user);
      else if (isa<LoadInst, StoreInst>(user))
        derived.widest_bits = std::max(derived.widest_bits, getLoadStoreType(user)->getIntegerBitWidth());
      else if (!isa<ICmpInst>(user))
        return std::nullopt;
    }
  }
  for (const Value* pointer : derived.pointers) {
    for (Value* source : cast<User>(pointer)->operands())
      if (source->getType()->isPointerTy() && !isa<ConstantData>(source) &&
          !derived.pointers.contains(source))
        return std::nullopt;
  }
  return derived;
}

}  // namespace

PrivateArrays::PrivateArrays(Function& function, const Traits& traits, Memory& memory) : memory_(memory) {
  SmallVector<std::pair<const AllocaInst*, Derived>> separate;
  for (AllocaInst* variable : find_all<AllocaInst>(function)) {
    if (std::optional<Derived> derived = pointers_into(*variable))
      separate.emplace_back(variable, std::move(*derived));
    else
      allocate(*variable);
  }
  LLVMContext& context = function.getContext();
  shared_ = add_array(0, Type::getInt32Ty(context));
  for (const auto& [variable, derived] : separate) {
    allocate(*variable);
    const Place place = add_array(offset_of(*variable) - first_offset,
                                  IntegerType::get(context, traits.narrow_memory ? derived.widest_bits : 32));
    for (const Value* pointer : derived.pointers) places_[pointer] = place;
  }
}

PrivateArrays::Place PrivateArrays::place_of(const Value* pointer) const {
  const auto found = places_.find(pointer);
  return found != places_.end() ? found->second : shared_;
}

void PrivateArrays::allocate(const AllocaInst& variable) {
  const std::optional<TypeSize> bytes = variable.getAllocationSize(variable.getDataLayout());
  if (!bytes) throw ProgramError("Vulkan has no private arrays of variable size");
  const uint64_t offset =
      alignTo(first_offset + memory_.private_bytes, std::max(variable.getAlign(), Align(4)));
  offsets_[&variable] = offset;
  memory_.private_bytes = offset - first_offset + alignTo(bytes->getFixedValue(), 4);
  if (memory_.private_bytes > INT32_MAX / 2) throw ProgramError("a work-item needs too much private memory");
}

/// The array ends where the last variable so far does.
PrivateArrays::Place PrivateArrays::add_array(uint64_t start, Type* element) {
  const uint64_t count = (memory_.private_bytes - start) / (element->getIntegerBitWidth() / 8);
  memory_.arrays.push_back({private_space, element, std::max<uint64_t>(count, 1)});
  return {static_cast<uint32_t>(memory_.arrays.size() - 1), static_cast<uint32_t>(first_offset + start)};
}

}  // namespace weft::vulkan

#include "compiler/item/footprint.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/ir/editing.h"
#include "compiler/ir/parts.h"

namespace weft {

using namespace llvm;

namespace {

/// A larger object costs too much to pass in registers.
constexpr uint64_t most_footprint_bytes = 512;
/// A gang has a copy of the allocas for each lane, and they are on the stack.
constexpr uint64_t most_stack_bytes = 256;

bool has_only_numbers(Type* type) {
  return type->isVoidTy() || (!type->isTargetExtTy() && all_of(part_types(type), [](const Type* part) {
           return part->isFloatingPointTy() || (part->isIntegerTy() && part->getIntegerBitWidth() <= 64);
         }));
}

bool points_into_constant(const Value* pointer) {
  const auto* variable = dyn_cast<GlobalVariable>(getUnderlyingObject(pointer));
  return variable && variable->isConstant();
}

class FootprintFinder {
 public:
  explicit FootprintFinder(Function& function)
      : footprints(function.arg_size()), layout_(function.getDataLayout()) {}

  bool visit(const Instruction& instruction) {
    if (const auto* variable = dyn_cast<AllocaInst>(&instruction))
      return variable->isStaticAlloca() &&
             (stack_bytes_ += *variable->getAllocationSize(layout_)) <= most_stack_bytes;
    if (const auto* copy = dyn_cast<MemIntrinsic>(&instruction)) {
      const auto* length = dyn_cast<ConstantInt>(copy->getLength());
      if (!length || copy->isVolatile()) return false;
      const uint64_t bytes = length->getZExtValue();
      return add(copy->getRawDest(), bytes, bytes, true) &&
             (!isa<MemTransferInst>(copy) ||
              add(cast<MemTransferInst>(copy)->getRawSource(), bytes, bytes, false));
    }
    if (const Value* pointer = getLoadStorePointerOperand(&instruction)) {
      Type* type = instruction.getAccessType();
      return !instruction.isAtomic() && !instruction.isVolatile() && has_only_numbers(type) &&
             add(pointer, layout_.getTypeStoreSize(type), layout_.getTypeStoreSize(type->getScalarType()),
                 isa<StoreInst>(instruction));
    }
    const auto* call = dyn_cast<CallInst>(&instruction);
    if (const auto* hint = dyn_cast<IntrinsicInst>(&instruction); hint && hint->isAssumeLikeIntrinsic())
      return true;
    const auto is_address = [](const Value* value) {
      return value->getType()->isPtrOrPtrVectorTy() || isa<ConstantExpr>(value);
    };
    return isa<GetElementPtrInst, AddrSpaceCastInst>(instruction) ||
           (!instruction.mayReadOrWriteMemory() &&
            none_of(call ? call->args() : instruction.operands(), is_address));
  }

  std::vector<Footprint> footprints;

 private:
  bool add(const Value* pointer, uint64_t bytes, uint64_t element_bytes, bool is_written) {
    if (isa<AllocaInst>(getUnderlyingObject(pointer))) return true;
    if (points_into_constant(pointer)) return !is_written;
    APInt offset(layout_.getIndexTypeSizeInBits(pointer->getType()), 0);
    const auto* parameter = dyn_cast<Argument>(
        pointer->stripAndAccumulateConstantOffsets(layout_, offset, /*AllowNonInbounds=*/true));
    if (!parameter || bytes > most_footprint_bytes || offset.ugt(most_footprint_bytes - bytes)) return false;
    Footprint access{.bytes = offset.getZExtValue() + bytes, .is_written = is_written};
    for (uint64_t edge = offset.getZExtValue(); edge < access.bytes; edge += element_bytes)
      access.edges.insert({edge, edge + element_bytes});
    footprints[parameter->getArgNo()].add(access);
    return true;
  }

  const DataLayout& layout_;
  uint64_t stack_bytes_ = 0;
};

}  // namespace

void Footprint::add(const Footprint& other) {
  bytes = std::max(bytes, other.bytes);
  edges.insert(other.edges.begin(), other.edges.end());
  is_written |= other.is_written;
}

std::vector<uint64_t> Footprint::piece_sizes() const {
  std::vector<uint64_t> sizes;
  for (uint64_t offset = 0; offset < bytes; offset += sizes.back()) {
    const auto next = edges.upper_bound(offset);
    const uint64_t gap = (next != edges.end() ? *next : bytes) - offset;
    // Bytes that are only copied go as words, the commonest size of element.
    sizes.push_back(gap == 8 && edges.contains(offset) ? gap : bit_floor(std::min<uint64_t>(gap, 4)));
  }
  return sizes;
}

std::optional<std::vector<Footprint>> find_footprints(Function& function) {
  FootprintFinder finder(function);
  const bool is_pure =
      has_only_numbers(function.getReturnType()) &&
      all_of(function.args(),
             [](const Argument& one) {
               return one.getType()->isPointerTy() || has_only_numbers(one.getType());
             }) &&
      all_of(instructions(function), [&](const Instruction& one) { return finder.visit(one); });
  if (!is_pure) return std::nullopt;
  // A call copies the whole of a struct that is passed by value, and the function writes only that copy.
  for (auto [parameter, footprint] : zip(function.args(), finder.footprints)) {
    if (!parameter.hasByValAttr()) continue;
    const uint64_t bytes = function.getDataLayout().getTypeAllocSize(parameter.getParamByValType());
    if (bytes > most_footprint_bytes || footprint.bytes > bytes) return std::nullopt;
    footprint.bytes = bytes;
    footprint.is_written = false;
  }
  return std::move(finder.footprints);
}

}  // namespace weft

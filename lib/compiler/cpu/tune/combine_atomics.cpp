#include <llvm/ADT/MapVector.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "compiler/cpu/analysis/marks.h"
#include "compiler/cpu/tune/passes.h"
#include "compiler/ir/cache_line.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/primitives.h"

namespace weft {

using namespace llvm;

namespace {

constexpr uint64_t table_slots = 2048;
constexpr size_t most_updates = 16;

/// Returns the operation that combines two operands of such an update, if their order does not matter.
std::optional<AtomicRMWInst::BinOp> combiner_of(const AtomicRMWInst& update) {
  using enum AtomicRMWInst::BinOp;
  if (update.getOperation() == Sub) return Add;
  return is_contained({Add, And, Or, Xor, Min, Max, UMin, UMax}, update.getOperation())
             ? std::optional(update.getOperation())
             : std::nullopt;
}

/// Lists the updates through the pointer. Returns false if it has any other use.
bool find_blind_updates(Value& pointer, SmallVectorImpl<AtomicRMWInst*>& updates) {
  return all_of(pointer.users(), [&](User* user) {
    if (isa<GetElementPtrInst, AddrSpaceCastInst>(user)) return find_blind_updates(*user, updates);
    auto* update = dyn_cast<AtomicRMWInst>(user);
    if (!update || !update->use_empty() || update->getOrdering() != AtomicOrdering::Monotonic ||
        !combiner_of(*update))
      return false;
    updates.push_back(update);
    return update->getType() == updates.front()->getType() &&
           update->getOperation() == updates.front()->getOperation();
  });
}

/// True if the instruction may tell another thread how far this one has got.
bool may_signal(const Instruction& instruction) {
  if (defined_callee(instruction)) return instruction.mayWriteToMemory();
  const Value* address = isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)
                             ? instruction.getOperand(0)
                             : getLoadStorePointerOperand(&instruction);
  if (address && is_contained({local_space, private_space}, address->getType()->getPointerAddressSpace()))
    return false;
  return instruction.isAtomic() || instruction.isVolatile();
}

/// A direct-mapped cache of the updates to one buffer. Each slot has an address, or null, and an operand.
class Table {
 public:
  /// `model` is any of the updates.
  explicit Table(AtomicRMWInst& model) : model_(model), builder_(model.getContext()) {
    Function& range = *model.getFunction();
    const auto add_array = [&](Type* element, const char* name) {
      AllocaInst* array = allocate(range, ArrayType::get(element, table_slots), name);
      array->setAlignment(Align(cache_line_bytes));
      return array;
    };
    addresses_ = add_array(model.getPointerOperand()->getType(), "addresses");
    operands_ = add_array(model.getType(), "operands");
    used_ = add_array(builder_.getInt32Ty(), "used_slots");
    used_count_ = allocate(range, builder_.getInt32Ty(), "used_count");
  }

  void clear_before(Instruction& place) {
    insert_blocks_before(place, [&] {
      builder_.CreateStore(builder_.getInt32(0), used_count_);
      Type* line = FixedVectorType::get(builder_.getInt32Ty(), cache_line_bytes / 4);
      const uint64_t lines = *addresses_->getAllocationSize(place.getDataLayout()) / cache_line_bytes;
      emit_counted_loop(builder_, builder_.getInt32(lines), "clear", [&](Value* index) {
        builder_.CreateStore(Constant::getNullValue(line),
                             builder_.CreateInBoundsGEP(line, addresses_, index));
      });
    });
  }

  /// Emits code that adds the update to the table, before it.
  void absorb(AtomicRMWInst& update) {
    builder_.SetInsertPoint(&update);
    Value* address = update.getPointerOperand();
    Value* element = builder_.CreateLShr(builder_.CreatePtrToInt(address, size_type(builder_)),
                                         Log2_32(update.getType()->getIntegerBitWidth() / 8));
    Value* slot = builder_.CreateTrunc(builder_.CreateAnd(element, table_slots - 1), builder_.getInt32Ty());
    Value* held = load(addresses_, slot);
    Instruction* hit = nullptr;
    Instruction* miss = nullptr;
    SplitBlockAndInsertIfThenElse(builder_.CreateICmpEQ(held, address), &update, &hit, &miss);
    builder_.SetInsertPoint(hit);
    store(buildAtomicRMWValue(*combiner_of(update), builder_, load(operands_, slot), update.getValOperand()),
          operands_, slot);

    Instruction* unused = nullptr;
    Instruction* taken = nullptr;
    builder_.SetInsertPoint(miss);
    SplitBlockAndInsertIfThenElse(builder_.CreateIsNull(held), miss, &unused, &taken);
    builder_.SetInsertPoint(unused);
    Value* count = builder_.CreateLoad(builder_.getInt32Ty(), used_count_);
    store(slot, used_, count);
    builder_.CreateStore(builder_.CreateAdd(count, builder_.getInt32(1)), used_count_);
    builder_.SetInsertPoint(taken);
    write_back(slot);
    builder_.SetInsertPoint(miss);
    store(address, addresses_, slot);
    store(update.getValOperand(), operands_, slot);
  }

  void flush_before(Instruction& place) {
    builder_.SetInsertPoint(&place);
    Value* count = builder_.CreateLoad(builder_.getInt32Ty(), used_count_);
    insert_blocks_before(*SplitBlockAndInsertIfThen(builder_.CreateIsNotNull(count), &place, false), [&] {
      emit_counted_loop(builder_, count, "flush", [&](Value* index) { write_back(load(used_, index)); });
    });
  }

 private:
  void insert_blocks_before(Instruction& place, function_ref<void()> emit) {
    BasicBlock* after = open_gap_before(builder_, place);
    emit();
    builder_.CreateBr(after);
  }

  static Type* element_of(const AllocaInst* array) {
    return array->getAllocatedType()->getArrayElementType();
  }
  Value* load(AllocaInst* array, Value* index) {
    return builder_.CreateLoad(element_of(array),
                               builder_.CreateInBoundsGEP(element_of(array), array, index));
  }
  void store(Value* value, AllocaInst* array, Value* index) {
    builder_.CreateStore(value, builder_.CreateInBoundsGEP(element_of(array), array, index));
  }
  void write_back(Value* slot) {
    Value* address = load(addresses_, slot);
    builder_.CreateAtomicRMW(model_.getOperation(), address, load(operands_, slot), model_.getAlign(),
                             AtomicOrdering::Monotonic);
  }

  AtomicRMWInst& model_;
  IRBuilder<> builder_;
  AllocaInst* addresses_;
  AllocaInst* operands_;
  AllocaInst* used_;  ///< Lists the slots that have an address.
  AllocaInst* used_count_;
};

}  // namespace

bool mark_deferrable_atomics(Function& item, const Specialization& facts) {
  SmallVector<SmallVector<AtomicRMWInst*>> buffers;
  size_t count = 0;
  for (const uint32_t index : facts.disjoint_arguments) {
    SmallVector<AtomicRMWInst*> updates;
    if (is_contained(facts.large_arguments, index) || !find_blind_updates(*item.getArg(index), updates))
      continue;
    count += updates.size();
    buffers.push_back(std::move(updates));
  }
  if (count == 0 || count > most_updates ||
      std::cmp_not_equal(count_if(instructions(item), may_signal), count))
    return false;
  for (auto [number, updates] : enumerate(buffers)) {
    MDNode* buffer = MDNode::get(item.getContext(), MDString::get(item.getContext(), std::to_string(number)));
    for (AtomicRMWInst* update : updates) update->setMetadata(marks::deferrable, buffer);
  }
  return true;
}

void combine_atomics(Function& range) {
  // InstCombine may since have changed the operation of an update whose operand is constant.
  MapVector<std::pair<MDNode*, unsigned>, SmallVector<AtomicRMWInst*>> buffers;
  for (AtomicRMWInst* update : find_all<AtomicRMWInst>(range))
    if (MDNode* buffer = update->getMetadata(marks::deferrable); buffer && combiner_of(*update))
      buffers[{buffer, update->getOperation()}].push_back(update);
  for (const SmallVector<AtomicRMWInst*>& updates : make_second_range(buffers)) {
    Table table(*updates.front());
    table.clear_before(*range.getEntryBlock().getTerminator());
    for (ReturnInst* exit : find_all<ReturnInst>(range)) table.flush_before(*exit);
    for (AtomicRMWInst* update : updates) table.absorb(*update);
    for (AtomicRMWInst* update : updates) update->eraseFromParent();
  }
}

}  // namespace weft

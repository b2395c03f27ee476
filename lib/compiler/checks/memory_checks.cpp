#include "compiler/checks/memory_checks.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <numeric>

#include "compiler/ir/address_spaces.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/memory_scopes.h"

namespace weft {
using namespace llvm;
namespace {

constexpr unsigned piece_bytes = 8;

AtomicOrdering ordering_of(const Instruction& atomic) {
  if (const auto* swap = dyn_cast<AtomicCmpXchgInst>(&atomic)) return swap->getMergedOrdering();
  if (const auto* update = dyn_cast<AtomicRMWInst>(&atomic)) return update->getOrdering();
  if (const auto* fence = dyn_cast<FenceInst>(&atomic)) return fence->getOrdering();
  return isa<LoadInst>(atomic) ? cast<LoadInst>(atomic).getOrdering() : cast<StoreInst>(atomic).getOrdering();
}

bool is_exchange(const Instruction& update) {
  const auto* operation = dyn_cast<AtomicRMWInst>(&update);
  return isa<AtomicCmpXchgInst>(update) || (operation && operation->getOperation() == AtomicRMWInst::Xchg);
}

/// True for the updates before which programs read the object plainly, since a stale value only costs time.
bool tolerates_stale_reads(const Instruction& update) {
  using enum AtomicRMWInst::BinOp;
  const auto* operation = dyn_cast<AtomicRMWInst>(&update);
  return is_exchange(update) ||
         (operation && is_contained({Min, Max, UMin, UMax}, operation->getOperation()));
}

/// True if two values are computed alike. Private structs are still in memory, so loads count too.
bool are_alike(const Value* a, const Value* b, unsigned depth = 8) {
  a = a->stripPointerCasts();
  b = b->stripPointerCasts();
  if (a == b) return true;
  const auto* first = dyn_cast<Instruction>(a);
  const auto* second = dyn_cast<Instruction>(b);
  return depth != 0 && first && second && !isa<PHINode, AllocaInst>(first) &&
         first->isSameOperationAs(second) &&
         std::ranges::equal(first->operands(), second->operands(),
                            [&](const Use& x, const Use& y) { return are_alike(x, y, depth - 1); });
}

/// The pieces in which a scalar or a vector is passed to the hook, as a type that it can be cast to.
FixedVectorType* pieces_of(Type* shadow) {
  const uint64_t bytes = shadow->getPrimitiveSizeInBits() / 8;
  const uint64_t each = std::gcd(bytes, piece_bytes);
  return FixedVectorType::get(IntegerType::get(shadow->getContext(), 8 * each), bytes / each);
}

Value* piece_of(IRBuilderBase& builder, Value* whole, FixedVectorType* pieces, unsigned index) {
  if (pieces->getNumElements() == 1) return builder.CreateBitCast(whole, pieces->getElementType());
  return builder.CreateExtractElement(builder.CreateBitCast(whole, pieces), index);
}

/// Returns a value's bits, in the type of its shadow.
Value* bits_of(IRBuilderBase& builder, Value* value, Type* shadow) {
  value = builder.CreateFreeze(value);
  if (value->getType()->isPtrOrPtrVectorTy()) return builder.CreatePtrToInt(value, shadow);
  return builder.CreateZExtOrBitCast(value, shadow);
}

/// A vector of bits has a shadow that is larger than its memory.
bool fits_memory(Type* type) {
  return !type->isVectorTy() || type->isPtrOrPtrVectorTy() || type->getScalarSizeInBits() % 8 == 0;
}

}  // namespace

void describe_order(const Instruction& atomic, CheckSite& site) {
  site.sharing = Sharing::atomic;
  site.acquires = isAcquireOrStronger(ordering_of(atomic));
  site.releases = isReleaseOrStronger(ordering_of(atomic));
  const SyncScope::ID scope = *getAtomicSyncScopeID(&atomic);
  site.reaches_other_groups =
      scope == SyncScope::System || scope == sync_scope(atomic.getContext(), MemoryScope::device);
}

MemoryChecks::MemoryChecks(Function& item, ArrayRef<Instruction*> accesses, CheckTables& tables, Hook& hook,
                           BoundsTracker& bounds, Shadows& shadows)
    : layout_(item.getDataLayout()), tables_(tables), hook_(hook), bounds_(bounds), shadows_(shadows) {
  const DominatorTree dominators(item);
  SmallVector<const Instruction*> loads;
  for (const Instruction* access : accesses) {
    builds_own_locks_ |= isa<FenceInst>(access) || is_exchange(*access);
    if (isa<LoadInst>(access)) loads.push_back(access);
    if (!tolerates_stale_reads(*access)) continue;
    for (const Instruction* load : loads)
      if (are_alike(load->getOperand(0), access->getOperand(0)) && dominators.dominates(load, access))
        peeks_.insert(load);
  }
}

bool MemoryChecks::instrument(Instruction& instruction) {
  if (auto* read = dyn_cast<LoadInst>(&instruction))
    load(*read);
  else if (auto* write = dyn_cast<StoreInst>(&instruction))
    store(*write);
  else if (auto* block = dyn_cast<MemIntrinsic>(&instruction))
    move_block(*block);
  else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction))
    update(instruction, instruction.getOperand(instruction.getNumOperands() - 1));
  else
    return false;
  return true;
}

Value* MemoryChecks::shadow_address(IRBuilderBase& builder, Value* pointer) const {
  return builder.CreateConstGEP1_64(builder.getInt8Ty(), pointer, tables_.private_bytes);
}

/// Returns nothing if the kind is known only as the kernel runs.
std::optional<CheckedObject::Kind> MemoryChecks::kind_of(Value* pointer) {
  const auto* object = dyn_cast<ConstantInt>(bounds_.of(pointer).object);
  return object ? std::optional(tables_.objects[object->getZExtValue()].kind) : std::nullopt;
}

void MemoryChecks::check_address(Instruction& access, Value* pointer, Value* bytes, bool reads, bool writes) {
  Shadows::Builder builder(access.getContext(), InstSimplifyFolder(layout_));
  builder.SetInsertPoint(&access);
  // The library indexes its tables with values that the kernel may go on to discard.
  if (pointer->getType()->getPointerAddressSpace() != constant_space ||
      !isa<GlobalVariable>(getUnderlyingObject(pointer, 0))) {
    Value* origin = shadows_.origin_in(builder, shadows_.of(pointer));
    hook_.stop_if(builder.CreateIsNotNull(origin), access, {CheckAction::uninitialized_address}, origin);
  }
  bounds_.check(access, pointer, bytes, reads, writes);
  if (writes && !is_contained({private_space, local_space}, pointer->getType()->getPointerAddressSpace()))
    note_write(bounds_.of(pointer).object);
}

void MemoryChecks::note_write(Value* object) {
  if (!written_.insert(object).second) return;
  if (const auto* known = dyn_cast<ConstantInt>(object)) {
    if (known->getZExtValue() == unknown_object)
      tables_.writes_other_pointers = true;
    else if (bounds_.is_settled(object))
      tables_.written_arguments.push_back(known->getZExtValue() - first_argument_object);
    return;
  }
  for (Value* choice : cast<Instruction>(object)->operand_values())
    if (choice->getType() == object->getType()) note_write(choice);
}

/// OpenCL 1.x has no atomic load or store, so programs use volatile and plain accesses in their place.
CheckSite MemoryChecks::site_for(const Instruction& access, CheckAction action) const {
  CheckSite site{
      .action = action, .writes = action != CheckAction::read, .reads = action != CheckAction::write};
  if (access.isVolatile()) site.sharing = Sharing::is_volatile;
  const Value* pointer = getLoadStorePointerOperand(&access);
  const bool is_global = pointer && pointer->getType()->getPointerAddressSpace() != local_space;
  if (peeks_.contains(&access) || (access.isVolatile() && is_global && builds_own_locks_))
    site.sharing = Sharing::atomic;
  if (access.isAtomic()) describe_order(access, site);
  return site;
}

void MemoryChecks::follow_atomic(Instruction& access, CheckSite site, Value* pointer) {
  if (site.sharing != Sharing::atomic || !(site.acquires || builds_own_locks_)) return;
  IRBuilder<> builder(access.getNextNode());
  site.action = CheckAction::after_atomic;
  hook_.call(builder, site, pointer);
}

void MemoryChecks::for_each_member(IRBuilderBase& builder, Type* type, Value* pointer,
                                   function_ref<void(Type*, Value*, ArrayRef<unsigned>)> visit,
                                   SmallVector<unsigned> indices) const {
  if (!type->isAggregateType()) return fits_memory(type) ? visit(type, pointer, indices) : void();
  indices.push_back(0);
  for (Type* member = nullptr; (member = ExtractValueInst::getIndexedType(type, indices.back()));
       ++indices.back())
    for_each_member(builder, member, builder.CreateConstGEP2_32(type, pointer, 0, indices.back()), visit,
                    indices);
}

void MemoryChecks::load(LoadInst& load) {
  Value* pointer = load.getPointerOperand();
  IRBuilder<> builder(&load);
  check_address(load, pointer, builder.getInt64(layout_.getTypeStoreSize(load.getType())), true, false);
  const std::optional<CheckedObject::Kind> kind = kind_of(pointer);
  if (kind == CheckedObject::Kind::exempt) return;

  builder.SetInsertPoint(&load);
  Value* object = bounds_.of(pointer).object;
  Value* clean = shadows_.of(&load);
  BasicBlock* before = load.getParent();
  Value* is_settled = bounds_.is_settled(object);
  if (is_settled)
    builder.SetInsertPoint(
        SplitBlockAndInsertIfThen(builder.CreateNot(is_settled), load.getIterator(), false));
  builder.SetCurrentDebugLocation(load.getDebugLoc());

  CheckSite site = site_for(load, CheckAction::read);
  Value* shadow = clean;
  for_each_member(
      builder, load.getType(), pointer, [&](Type* type, Value* address, ArrayRef<unsigned> indices) {
        Type* shadow_type = shadows_.type_for(type);
        Value* part = nullptr;
        if (kind == CheckedObject::Kind::is_private) {
          part = builder.CreateAlignedLoad(shadow_type, shadow_address(builder, address), Align(1));
        } else {
          FixedVectorType* pieces = pieces_of(shadow_type);
          site.bytes = pieces->getScalarSizeInBits() / 8;
          part = PoisonValue::get(pieces);
          for (unsigned i = 0; i < pieces->getNumElements(); ++i) {
            Value* start = builder.CreateConstGEP1_64(builder.getInt8Ty(), address, uint64_t{i} * site.bytes);
            Value* piece =
                builder.CreateTrunc(hook_.call(builder, site, {start, object}), pieces->getElementType());
            part = pieces->getNumElements() == 1 ? piece : builder.CreateInsertElement(part, piece, i);
          }
          part = builder.CreateBitCast(part, shadow_type);
        }
        shadow = indices.empty() ? part : builder.CreateInsertValue(shadow, part, indices);
      });
  if (is_settled) {
    PHINode* either = PHINode::Create(clean->getType(), 2, "", load.getParent()->begin());
    either->addIncoming(clean, before);
    either->addIncoming(shadow, builder.GetInsertBlock());
    shadow = either;
  }
  shadows_.set(load, shadow);
  if (kind != CheckedObject::Kind::is_private) follow_atomic(load, site, pointer);
}

void MemoryChecks::store(StoreInst& store) {
  Value* pointer = store.getPointerOperand();
  Value* value = store.getValueOperand();
  IRBuilder<> builder(&store);
  check_address(store, pointer, builder.getInt64(layout_.getTypeStoreSize(value->getType())), false, true);
  const std::optional<CheckedObject::Kind> kind = kind_of(pointer);
  if (kind == CheckedObject::Kind::exempt) return;

  builder.SetInsertPoint(&store);
  CheckSite site = site_for(store, CheckAction::write);
  for_each_member(builder, value->getType(), pointer, [&](Type*, Value* address, ArrayRef<unsigned> indices) {
    const auto part_of = [&](Value* whole) {
      return indices.empty() ? whole : builder.CreateExtractValue(whole, indices);
    };
    Value* shadow = part_of(shadows_.of(value));
    if (kind == CheckedObject::Kind::is_private) {
      builder.CreateAlignedStore(shadow, shadow_address(builder, address), Align(1));
      return;
    }
    Value* bits = bits_of(builder, part_of(value), shadow->getType());
    FixedVectorType* pieces = pieces_of(shadow->getType());
    site.bytes = pieces->getScalarSizeInBits() / 8;
    for (unsigned i = 0; i < pieces->getNumElements(); ++i) {
      hook_.call(builder, site,
                 {builder.CreateConstGEP1_64(builder.getInt8Ty(), address, uint64_t{i} * site.bytes),
                  bounds_.of(pointer).object, piece_of(builder, shadow, pieces, i),
                  piece_of(builder, bits, pieces, i)});
    }
  });
}

void MemoryChecks::update(Instruction& update, Value* operand) {
  Value* pointer = update.getOperand(0);
  CheckSite site = site_for(update, CheckAction::update);
  site.bytes = layout_.getTypeStoreSize(operand->getType());
  // An exchange makes no use of the old value.
  site.reads = !is_exchange(update) || isa<AtomicCmpXchgInst>(update);
  Shadows::Builder builder(update.getContext(), InstSimplifyFolder(layout_));
  check_address(update, pointer, builder.getInt64(site.bytes), true, true);
  if (kind_of(pointer) == CheckedObject::Kind::exempt) return;

  builder.SetInsertPoint(&update);
  Value* old = hook_.call(builder, site, {pointer, bounds_.of(pointer).object, shadows_.of(operand)});
  shadows_.set(update, shadows_.spread(builder, shadows_.origin_in(builder, old), update.getType()));
  follow_atomic(update, site, pointer);
}

void MemoryChecks::move_block(MemIntrinsic& block) {
  Value* to = block.getRawDest();
  Value* source = block.getArgOperand(1);
  const bool is_copy = isa<MemTransferInst>(block);
  if (is_copy) check_address(block, source, block.getLength(), true, false);
  check_address(block, to, block.getLength(), false, true);

  IRBuilder<> builder(&block);
  const auto source_kind = is_copy ? kind_of(source) : CheckedObject::Kind::exempt;
  if (kind_of(to) == CheckedObject::Kind::is_private && source_kind == CheckedObject::Kind::exempt) {
    builder.CreateMemSet(shadow_address(builder, to), builder.getInt8(0), block.getLength(), {});
    return;
  }
  Value* objects = bounds_.of(to).object;
  if (is_copy) objects = builder.CreateOr(objects, builder.CreateShl(bounds_.of(source).object, 32));
  hook_.call(builder, {.action = is_copy ? CheckAction::copy : CheckAction::fill, .writes = true},
             {to, objects, block.getLength(), source});
}

}  // namespace weft

#include "compiler/checks/bounds.h"

#include <llvm/Analysis/Utils/Local.h>

#include "abi/check_record.h"
#include "compiler/checks/markers.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/primitives.h"

namespace weft {
using namespace llvm;
namespace {

Bounds bounds_in_extent(IRBuilderBase& builder, Value* pointer, Value* object, Value* extent) {
  Value* size = read_field(builder, extent, offsetof(Extent, size));
  Value* start = read_field(builder, extent, offsetof(Extent, start));
  return {object, size, builder.CreateSub(as_operand(builder, pointer), start)};
}

Bounds choose(IRBuilderBase& builder, Value* condition, const Bounds& a, const Bounds& b) {
  const auto one = [&](Value* x, Value* y) { return x == y ? x : builder.CreateSelect(condition, x, y); };
  return {one(a.object, b.object), one(a.size, b.size), one(a.offset, b.offset)};
}

}  // namespace

BoundsTracker::BoundsTracker(IRBuilderBase& prologue, const KernelSignature& kernel, CheckTables& tables,
                             Hook& hook)
    : tables_(tables),
      hook_(hook),
      number_(prologue.getInt64Ty()),
      frame_object_(add_object(CheckedObject::Kind::is_private, "private memory")),
      exempt_{add_object(CheckedObject::Kind::exempt, ""), constant(unknown_size), constant(0)} {
  start_arguments(prologue, kernel);
  make_frame(prologue);
}

Value* BoundsTracker::add_object(CheckedObject::Kind kind, std::string name) {
  tables_.objects.push_back({kind, std::move(name)});
  return constant(tables_.objects.size() - 1);
}

void BoundsTracker::start_arguments(IRBuilderBase& prologue, const KernelSignature& kernel) {
  Value* extents =
      read_field(prologue, emit_query(prologue, Primitive::check_record), offsetof(CheckRecord, extents));
  for (auto [parameter, argument] : zip(prologue.GetInsertBlock()->getParent()->args(), kernel.arguments)) {
    if (!parameter.getType()->isPointerTy() || is_opaque(argument.kind)) continue;
    Value* object = constant(first_argument_object + parameter.getArgNo());
    Value* extent = prologue.CreateAdd(extents, constant(parameter.getArgNo() * sizeof(Extent)));
    if (argument.kind == ArgumentKind::value) {
      known_[&parameter] = {object, constant(argument.size), constant(0)};
    } else if (argument.kind == ArgumentKind::local_pointer) {
      known_[&parameter] = {object, read_field(prologue, extent, offsetof(Extent, size)), constant(0)};
    } else {
      known_[&parameter] = bounds_in_extent(prologue, &parameter, object, extent);
      settled_[object] = prologue.CreateIsNotNull(read_field(prologue, extent, offsetof(Extent, is_settled)));
    }
  }
}

void BoundsTracker::make_frame(IRBuilderBase& prologue) {
  Function& item = *prologue.GetInsertBlock()->getParent();
  for (Instruction* marker : find_all<Instruction>(item))
    if (marker->isLifetimeStartOrEnd()) marker->eraseFromParent();
  const SmallVector<AllocaInst*> variables = find_all<AllocaInst>(item);
  if (variables.empty()) return;

  const auto bytes_of = [&](const AllocaInst* variable) {
    return *variable->getAllocationSize(item.getDataLayout());
  };
  SmallVector<uint64_t> offsets;
  Align alignment(8);
  uint64_t end = 0;
  for (const AllocaInst* variable : variables) {
    alignment = std::max(alignment, variable->getAlign());
    end = offsets.emplace_back(alignTo(end, variable->getAlign())) + bytes_of(variable);
  }
  tables_.private_bytes = alignTo(end, alignment);
  frame_ = allocate_bytes(item, 2 * tables_.private_bytes, alignment, "frame");

  for (const auto [variable, offset] : zip(variables, offsets)) {
    Value* address = prologue.CreateConstGEP1_64(prologue.getInt8Ty(), frame_, offset);
    // Those without a marker are scalars whose address is taken, copies of arguments, and the library's.
    if (none_of(variable->users(), [](const User* user) { return markers::is(*user, markers::object); })) {
      const std::string name = variable->getName().split('.').first.str();
      known_[address] = {
          add_object(CheckedObject::Kind::is_private,
                     name.empty() ? "a private variable" : "the private variable '" + name + "'"),
          constant(bytes_of(variable)), constant(0)};
      prologue.CreateMemSet(prologue.CreateConstGEP1_64(prologue.getInt8Ty(), address, tables_.private_bytes),
                            prologue.getInt8(0), bytes_of(variable), {});
    }
    replace(*variable, address);
  }
}

Bounds BoundsTracker::of(Value* pointer) {
  if (const auto found = known_.find(pointer); found != known_.end()) return found->second;
  if (isa<ConstantPointerNull>(pointer)) return {constant(unknown_object), constant(0), constant(0)};
  auto* instruction = dyn_cast<Instruction>(pointer);
  const Bounds bounds = instruction ? derive(*instruction) : exempt_;
  return known_[pointer] = bounds;
}

Bounds BoundsTracker::derive(Instruction& pointer) {
  IRBuilder<> builder(&pointer);
  if (markers::is(pointer, markers::object))
    return {pointer.getOperand(1), pointer.getOperand(2), constant(0)};
  if (isa<AddrSpaceCastInst, FreezeInst>(pointer)) return of(pointer.getOperand(0));
  if (auto* phi = dyn_cast<PHINode>(&pointer)) return merge(*phi);
  if (auto* choice = dyn_cast<SelectInst>(&pointer)) {
    const Bounds if_true = of(choice->getTrueValue());
    return choose(builder, choice->getCondition(), if_true, of(choice->getFalseValue()));
  }
  auto* step = dyn_cast<GetElementPtrInst>(&pointer);
  if (!step) return primitive_of(&pointer) == Primitive::child_queue ? exempt_ : look_up(pointer);
  Bounds bounds = of(step->getPointerOperand());
  if (bounds.size == constant(unknown_size)) return bounds;
  Value* distance = emitGEPOffset(&builder, step->getDataLayout(), step, /*NoAssumptions=*/true);
  bounds.offset = builder.CreateAdd(bounds.offset, builder.CreateSExt(distance, number_));
  return bounds;
}

Bounds BoundsTracker::merge(PHINode& pointer) {
  IRBuilder<> builder(&pointer);
  const auto add_phi = [&] { return builder.CreatePHI(number_, pointer.getNumIncomingValues()); };
  PHINode* object = add_phi();
  PHINode* size = add_phi();
  PHINode* offset = add_phi();
  known_[&pointer] = {object, size, offset};
  for (auto [value, block] : zip(pointer.incoming_values(), pointer.blocks())) {
    const Bounds incoming = of(value);
    object->addIncoming(incoming.object, block);
    size->addIncoming(incoming.size, block);
    offset->addIncoming(incoming.offset, block);
  }
  // A pointer that walks through one object keeps that object as a constant.
  auto* only = dyn_cast_or_null<ConstantInt>(object->hasConstantValue());
  return {only ? static_cast<Value*>(only) : object, size, offset};
}

/// A pointer that was read from memory has the bounds of the allocation that it points into. One that was
/// made from an integer may be far outside its object, and has none.
Bounds BoundsTracker::look_up(Instruction& pointer) {
  IRBuilder<> builder(pointer.getNextNode());
  const unsigned space = pointer.getType()->getPointerAddressSpace();
  Bounds bounds{constant(unknown_object), constant(unknown_size), constant(0)};
  if (isa<LoadInst>(pointer) && space != private_space && space != local_space)
    bounds = bounds_in_extent(builder, &pointer, bounds.object,
                              hook_.call(builder, {CheckAction::locate}, &pointer));
  if (!frame_ || (space != private_space && space != generic_space)) return bounds;

  Value* offset = builder.CreateSub(as_operand(builder, &pointer), as_operand(builder, frame_));
  Value* size = constant(tables_.private_bytes);
  const Bounds in_frame{frame_object_, size, offset};
  return space == private_space ? in_frame
                                : choose(builder, builder.CreateICmpULE(offset, size), in_frame, bounds);
}

void BoundsTracker::check(Instruction& access, Value* pointer, Value* bytes, bool reads, bool writes) {
  const auto [object, size, offset] = of(pointer);
  if (size == constant(unknown_size)) return;
  IRBuilder<> builder(&access);
  bytes = as_operand(builder, bytes);
  Value* outside = builder.CreateOr(builder.CreateICmpUGT(bytes, size),
                                    builder.CreateICmpUGT(offset, builder.CreateSub(size, bytes)));
  Value* matters =
      builder.CreateAnd(builder.CreateICmpNE(size, constant(unknown_size)), builder.CreateIsNotNull(bytes));
  hook_.stop_if(builder.CreateAnd(outside, matters), access,
                {.action = CheckAction::out_of_bounds, .writes = writes, .reads = reads},
                {offset, object, size, bytes});
}

}  // namespace weft

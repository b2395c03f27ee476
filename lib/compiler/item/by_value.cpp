#include "compiler/item/by_value.h"

#include "compiler/ir/editing.h"
#include "compiler/ir/parts.h"
#include "compiler/ir/subroutine.h"
#include "compiler/item/passes.h"

namespace weft {

using namespace llvm;

namespace {

/// A constant offset within an alloca or a constant.
struct Place {
  const Value* object = nullptr;
  uint64_t offset = 0;
};

std::optional<Place> find_place(const Value& pointer, const Footprint& footprint, const DataLayout& layout) {
  APInt offset(layout.getIndexTypeSizeInBits(pointer.getType()), 0);
  const Value* object = pointer.stripAndAccumulateConstantOffsets(layout, offset, /*AllowNonInbounds=*/true);
  uint64_t bytes = 0;
  if (const auto* variable = dyn_cast<AllocaInst>(object))
    bytes = variable->getAllocationSize(layout).value_or(TypeSize::getZero());
  else if (const auto* table = dyn_cast<GlobalVariable>(object);
           table && table->isConstant() && !footprint.is_written)
    bytes = layout.getTypeAllocSize(table->getValueType());
  if (bytes < footprint.bytes || offset.ugt(bytes - footprint.bytes)) return std::nullopt;
  return Place{object, offset.getZExtValue()};
}

/// Calls `visit` with the address and type of each piece of a footprint.
void for_each_piece(IRBuilder<>& builder, Value* pointer, const Footprint& footprint,
                    function_ref<void(Value*, Type*)> visit) {
  uint64_t offset = 0;
  for (const uint64_t bytes : footprint.piece_sizes()) {
    visit(builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), pointer, offset),
          builder.getIntNTy(8 * bytes));
    offset += bytes;
  }
}

void load_pieces(IRBuilder<>& builder, Value* pointer, const Footprint& footprint, Values& pieces) {
  for_each_piece(builder, pointer, footprint, [&](Value* address, Type* type) {
    pieces.push_back(builder.CreateAlignedLoad(type, address, Align(1)));
  });
}

/// Removes the pieces that it stores from `pieces`.
void store_pieces(IRBuilder<>& builder, Value* pointer, const Footprint& footprint,
                  ArrayRef<Value*>& pieces) {
  for_each_piece(builder, pointer, footprint, [&](Value* address, Type* type) {
    builder.CreateAlignedStore(put_together(builder, type, pieces), address, Align(1));
  });
}

/// A subroutine's parameters are the parts of the function's. Its result is a struct of the parts of the
/// function's result, and the pieces that it writes.
FunctionType* subroutine_type(const Function& body, ArrayRef<Footprint> footprints) {
  SmallVector<Type*> inputs;
  SmallVector<Type*, 4> outputs = part_types(body.getReturnType());
  for (auto [parameter, footprint] : zip(body.args(), footprints)) {
    for (const uint64_t bytes : footprint.piece_sizes()) {
      inputs.push_back(IntegerType::get(body.getContext(), 8 * bytes));
      if (footprint.is_written) outputs.push_back(inputs.back());
    }
    if (!parameter.getType()->isPointerTy()) append_range(inputs, part_types(parameter.getType()));
  }
  return FunctionType::get(StructType::get(body.getContext(), outputs), inputs, false);
}

}  // namespace

std::optional<ByValue::Leaders> ByValue::find_leaders(const CallInst& call) const {
  Leaders leaders;
  std::vector<Place> places(footprints_.size());
  for (auto [index, own] : enumerate(footprints_)) {
    leaders.push_back(index);
    if (own.bytes == 0) continue;
    const std::optional<Place> place = find_place(*call.getArgOperand(index), own, call.getDataLayout());
    if (!place) return std::nullopt;
    places[index] = *place;
    for (unsigned other = 0; other < index; ++other) {
      const auto [object, offset] = places[other];
      if (object != place->object || offset + footprints_[other].bytes <= place->offset ||
          place->offset + own.bytes <= offset)
        continue;
      if (offset != place->offset) return std::nullopt;
      leaders[index] = leaders[other];
    }
  }
  return leaders;
}

std::vector<Footprint> ByValue::merge(const Leaders& leaders) const {
  std::vector<Footprint> merged(footprints_.size());
  for (auto [leader, footprint] : zip(leaders, footprints_)) merged[leader].add(footprint);
  return merged;
}

Function* ByValue::define(const Leaders& leaders, Optimizer& optimizer) const {
  const std::vector<Footprint> footprints = merge(leaders);
  Function* subroutine = Function::Create(subroutine_type(*body_, footprints), GlobalValue::InternalLinkage,
                                          body_->getName() + ".by_value", body_->getParent());
  subroutine->addFnAttrs(AttrBuilder(body_->getContext(), body_->getAttributes().getFnAttrs()));
  subroutine->removeFnAttr(Attribute::AlwaysInline);
  subroutine->setDoesNotAccessMemory();

  IRBuilder<> builder(BasicBlock::Create(body_->getContext(), "entry", subroutine));
  const Values parameters(make_pointer_range(subroutine->args()));
  ArrayRef<Value*> inputs = parameters;
  Values objects;
  Values arguments;
  for (auto [parameter, leader, footprint] : zip(body_->args(), leaders, footprints)) {
    // The body may assume any alignment that a type can have.
    objects.push_back(allocate_bytes(*subroutine, footprint.bytes, Align(128), "object"));
    store_pieces(builder, objects.back(), footprint, inputs);
    Type* type = parameter.getType();
    arguments.push_back(type->isPointerTy() ? builder.CreateAddrSpaceCast(objects[leader], type)
                                            : put_together(builder, type, inputs));
  }
  CallInst* call = builder.CreateCall(body_, arguments);
  Values outputs = take_apart(builder, call);
  for (auto [object, footprint] : zip(objects, footprints))
    if (footprint.is_written) load_pieces(builder, object, footprint, outputs);
  ArrayRef<Value*> remaining = outputs;
  builder.CreateRet(put_together(builder, subroutine->getReturnType(), remaining));

  inline_call(*call);
  optimizer.run(*subroutine, "sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg");
  return find_footprints(*subroutine) ? subroutine : nullptr;
}

bool ByValue::replace_call(CallInst& call, Optimizer& optimizer) {
  const std::optional<Leaders> leaders = find_leaders(call);
  if (!leaders) return false;
  const auto [known, is_new] = subroutines_.try_emplace(*leaders);
  if (is_new) known->second = define(*leaders, optimizer);
  Function* subroutine = known->second;
  if (!subroutine) return false;

  const std::vector<Footprint> footprints = merge(*leaders);
  IRBuilder<> builder(&call);
  Values inputs;
  for (auto [argument, footprint] : zip(call.args(), footprints)) {
    load_pieces(builder, argument, footprint, inputs);
    if (!argument->getType()->isPointerTy()) append_range(inputs, take_apart(builder, argument));
  }
  for (auto [input, parameter] : zip(inputs, subroutine->args()))
    if (parameter.use_empty()) input = PoisonValue::get(input->getType());

  const Values results = take_apart(builder, builder.CreateCall(subroutine, inputs));
  ArrayRef<Value*> outputs = results;
  if (!call.getType()->isVoidTy()) call.replaceAllUsesWith(put_together(builder, call.getType(), outputs));
  for (auto [argument, footprint] : zip(call.args(), footprints))
    if (footprint.is_written) store_pieces(builder, argument, footprint, outputs);
  call.eraseFromParent();
  return true;
}

}  // namespace weft

#include <llvm/IR/Operator.h>

#include "compiler/ir/editing.h"
#include "compiler/vulkan/lower/addresses.h"
#include "compiler/vulkan/lower/passes.h"

namespace weft::vulkan {

using namespace llvm;

namespace {

/// Looks into constant operands too.
bool casts_from(const User& user, unsigned space) {
  if (const auto* cast = dyn_cast<AddrSpaceCastOperator>(&user); cast && cast->getSrcAddressSpace() == space)
    return true;
  return any_of(user.operand_values(), [&](const Value* operand) {
    return isa<ConstantExpr, ConstantAggregate>(operand) && casts_from(*cast<User>(operand), space);
  });
}

Instruction* copy_for(IRBuilderBase& builder, Instruction& access, unsigned space) {
  Instruction* copy = access.clone();
  Use& address = *address_operand(*copy);
  address.set(builder.CreateAddrSpaceCast(address, builder.getPtrTy(space)));
  return builder.Insert(copy);
}

void resolve(Instruction& access, ArrayRef<unsigned> spaces) {
  IRBuilder<> builder(&access);
  if (spaces.empty()) return replace(access, copy_for(builder, access, global_space));
  BasicBlock* after = open_gap_before(builder, access);
  PHINode* result = access.use_empty() ? nullptr : PHINode::Create(access.getType(), 3, "", after->begin());
  const auto finish_in = [&](unsigned space) {
    Instruction* copy = copy_for(builder, access, space);
    if (result) result->addIncoming(copy, builder.GetInsertBlock());
    builder.CreateBr(after);
  };
  for (const unsigned space : spaces) {
    BasicBlock* inside = add_block(builder, "tagged");
    BasicBlock* outside = add_block(builder, "not_tagged");
    builder.CreateCondBr(emit_is_in(builder, *address_operand(access), space), inside, outside);
    builder.SetInsertPoint(inside);
    finish_in(space);
    builder.SetInsertPoint(outside);
  }
  finish_in(global_space);
  if (result) access.replaceAllUsesWith(result);
  access.eraseFromParent();
}

}  // namespace

void resolve_generic_accesses(Function& entry) {
  SmallVector<unsigned> spaces;
  for (const unsigned space : {local_space, private_space}) {
    if (any_of(instructions(entry), [&](const Instruction& user) { return casts_from(user, space); }))
      spaces.push_back(space);
  }
  for (Instruction* access : find_all<Instruction>(entry)) {
    const Use* address = address_operand(*access);
    if (address && address->get()->getType()->getPointerAddressSpace() == generic_space)
      resolve(*access, spaces);
  }
}

}  // namespace weft::vulkan

#include "compiler/cpu/analysis/marks.h"
#include "compiler/cpu/groups/passes.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/primitives.h"

namespace weft {

using namespace llvm;

namespace {

/// The position of a work-group within its box (abi/launch_record.h).
using Position = std::array<Value*, 3>;

Position position_of(IRBuilderBase& builder, Value* number) {
  Position position{};
  for (unsigned d = 0; d < 2; ++d) {
    Value* count = emit_query(builder, Primitive::box_groups, d);
    position[d] = builder.CreateURem(number, count);
    number = builder.CreateUDiv(number, count);
  }
  position[2] = number;
  return position;
}

Position following(IRBuilderBase& builder, Position position) {
  Value* carry = builder.getTrue();
  for (unsigned d = 0; d < 3; ++d) {
    Value* stepped = builder.CreateAdd(position[d], builder.CreateZExt(carry, position[d]->getType()));
    carry = builder.CreateICmpEQ(stepped, emit_query(builder, Primitive::box_groups, d));
    position[d] = builder.CreateSelect(carry, Constant::getNullValue(stepped->getType()), stepped);
  }
  return position;
}

void answer_group_queries(Function& function, IRBuilderBase& builder, const Position& position) {
  const auto id = [&](unsigned d) {
    return builder.CreateNUWAdd(emit_query(builder, Primitive::first_group, d), position[d]);
  };
  for (CallInst* query : calls_to(function, Primitive::group_id)) replace(*query, id(dimension_of(query)));
  for (CallInst* query : calls_to(function, Primitive::group_start)) {
    const unsigned d = dimension_of(query);
    Value* group = id(d);
    Value* start = builder.CreateNUWMul(group, emit_query(builder, Primitive::enqueued_local_size, d));
    replace(*query, builder.CreateNUWAdd(start, emit_query(builder, Primitive::global_offset, d)));
  }
}

}  // namespace

void loop_over_groups(Function& function) {
  // The allocas stay outside the loop, so each work-group reuses the previous one's memory.
  BasicBlock* entry = &function.getEntryBlock();
  auto after_variables = entry->begin();
  for (Instruction& instruction : *entry)
    if (isa<AllocaInst>(instruction)) after_variables = std::next(instruction.getIterator());
  BasicBlock* body = entry->splitBasicBlock(after_variables, "group.body");
  const SmallVector<ReturnInst*> returns = find_all<ReturnInst>(function);
  entry->getTerminator()->eraseFromParent();

  IRBuilder<> builder(entry);
  Value* first = emit_query(builder, Primitive::range_first);
  Value* count = builder.CreateSub(emit_query(builder, Primitive::range_end), first);
  const Position start = position_of(builder, first);
  emit_counted_loop(builder, count, "group", [&](Value*) {
    Position position{};
    for (Value*& coordinate : position) coordinate = builder.CreatePHI(first->getType(), 2);
    answer_group_queries(function, builder, position);
    for (AllocaInst* variable : find_all<AllocaInst>(function))
      if (variable->hasMetadata(marks::zeroed))
        builder.CreateMemSet(variable, builder.getInt8(0),
                             *variable->getAllocationSize(function.getDataLayout()), variable->getAlign());
    builder.CreateBr(body);

    builder.SetInsertPoint(add_block(builder, "group.next"));
    for (ReturnInst* exit : returns) {
      BranchInst::Create(builder.GetInsertBlock(), exit->getParent());
      exit->eraseFromParent();
    }
    for (auto [coordinate, initial, next] : zip(position, start, following(builder, position))) {
      cast<PHINode>(coordinate)->addIncoming(initial, entry);
      cast<PHINode>(coordinate)->addIncoming(next, builder.GetInsertBlock());
    }
  });
  builder.CreateRetVoid();
}

}  // namespace weft

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/cpu/analysis/group_extent.h"
#include "compiler/cpu/groups/passes.h"
#include "compiler/ir/editing.h"

namespace weft {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

constexpr unsigned deepest_expression = 8;

bool is_same_in_group(const Value* value, unsigned depth = deepest_expression) {
  if (isa<Argument, ConstantInt>(value)) return true;
  if (const Primitive query = primitive_of(value); is_query(query))
    return has_dimension(query) && query != Primitive::local_id;
  return depth > 0 && isa<BinaryOperator, CastInst, MinMaxIntrinsic>(value) &&
         isSafeToSpeculativelyExecute(cast<Instruction>(value)) &&
         all_of(cast<Instruction>(value)->operand_values(), [&](const Value* operand) {
           return isa<Function>(operand) || is_same_in_group(operand, depth - 1);
         });
}

/// Returns the local id, if the value is that id plus something that is the same in the whole group.
const Value* id_in_sum(Value* value, unsigned depth = deepest_expression) {
  if (primitive_of(value) == Primitive::local_id) return value;
  if (depth == 0 || !(value->getType()->isIntegerTy(32) || value->getType()->isIntegerTy(64))) return nullptr;
  Value* left = nullptr;
  Value* right = nullptr;
  if (isa<TruncInst, SExtInst, ZExtInst>(value))
    return id_in_sum(cast<User>(value)->getOperand(0), depth - 1);
  if (!match(value, m_AddLike(m_Value(left), m_Value(right)))) return nullptr;
  if (is_same_in_group(left)) std::swap(left, right);
  return is_same_in_group(right) ? id_in_sum(left, depth - 1) : nullptr;
}

/// A condition that a work-item must meet to do anything.
struct Bound {
  CmpInst::Predicate order;
  Value* moving;
  Value* limit;
  const Value* id;
};

void add_bounds(Value* condition, bool goes_on_if, SmallVectorImpl<Bound>& bounds) {
  Value* left = nullptr;
  Value* right = nullptr;
  if (goes_on_if ? match(condition, m_LogicalAnd(m_Value(left), m_Value(right)))
                 : match(condition, m_LogicalOr(m_Value(left), m_Value(right)))) {
    add_bounds(left, goes_on_if, bounds);
    return add_bounds(right, goes_on_if, bounds);
  }
  const auto* test = dyn_cast<ICmpInst>(condition);
  if (!test || test->isEquality()) return;
  CmpInst::Predicate order = goes_on_if ? test->getPredicate() : test->getInversePredicate();
  left = test->getOperand(0);
  right = test->getOperand(1);
  if (is_same_in_group(left)) {
    std::swap(left, right);
    order = CmpInst::getSwappedPredicate(order);
  }
  if (const Value* id = id_in_sum(left); id && is_same_in_group(right))
    bounds.push_back({order, left, right, id});
}

bool only_returns(const BasicBlock* block) {
  for (unsigned steps = 0; block && hasSingleElement(*block) && steps < deepest_expression; ++steps) {
    if (isa<ReturnInst>(block->front())) return true;
    block = block->getSingleSuccessor();
  }
  return false;
}

/// Returns the bounds that the function tests before it has any effect.
SmallVector<Bound> find_bounds(Function& item) {
  SmallVector<Bound> bounds;
  BasicBlock* block = &item.getEntryBlock();
  do {
    auto* branch = dyn_cast<BranchInst>(block->getTerminator());
    if (!branch || any_of(*block, std::mem_fn(&Instruction::mayHaveSideEffects))) break;
    block = branch->getSuccessor(0);
    if (branch->isUnconditional()) continue;
    const bool goes_on_if = only_returns(branch->getSuccessor(1));
    if (!goes_on_if && !only_returns(block)) break;
    add_bounds(branch->getCondition(), goes_on_if, bounds);
    block = branch->getSuccessor(goes_on_if ? 0 : 1);
  } while (block->getSinglePredecessor());
  return bounds;
}

/// Copies an expression into the builder's function, with `id` for its local id.
Value* copy_expression(IRBuilder<>& builder, Value* value, Value* id) {
  if (const auto* parameter = dyn_cast<Argument>(value))
    return builder.GetInsertBlock()->getParent()->getArg(parameter->getArgNo());
  if (primitive_of(value) == Primitive::local_id) return id;
  if (!isa<Instruction>(value)) return value;
  Instruction* copy = cast<Instruction>(value)->clone();
  for (Use& operand : copy->operands()) operand = copy_expression(builder, operand, id);
  copy->setDebugLoc({});
  // The flags may not hold for a work-item that never evaluated the expression. A disjoint `or` stands for a
  // sum.
  if (match(copy, m_DisjointOr(m_Value(), m_Value()))) {
    Value* sum = builder.CreateAdd(copy->getOperand(0), copy->getOperand(1));
    copy->deleteValue();
    return sum;
  }
  copy->dropPoisonGeneratingFlags();
  return builder.Insert(copy);
}

/// The bound fails for all ids if it fails for the first and the last, and the value does not wrap between
/// them.
Value* excludes_group(IRBuilder<>& builder, const Bound& bound, const Tiling& tiling) {
  Value* size = emit_local_size(builder, tiling, dimension_of(bound.id));
  Value* last_id = builder.CreateSub(size, ConstantInt::get(size->getType(), 1));
  Value* first = copy_expression(builder, bound.moving, ConstantInt::get(size->getType(), 0));
  Value* last = copy_expression(builder, bound.moving, last_id);
  Value* limit = copy_expression(builder, bound.limit, nullptr);
  const CmpInst::Predicate fails = CmpInst::getInversePredicate(bound.order);
  const std::array tests{
      builder.CreateICmp(fails, first, limit), builder.CreateICmp(fails, last, limit),
      builder.CreateICmp(CmpInst::isSigned(fails) ? CmpInst::ICMP_SLE : CmpInst::ICMP_ULE, first, last),
      builder.CreateICmpEQ(builder.CreateSub(last, first),
                           builder.CreateZExtOrTrunc(last_id, last->getType()))};
  return builder.CreateFreeze(builder.CreateAnd(tests));
}

}  // namespace

Function* make_idle_test(Function& item, const Tiling& tiling) {
  const SmallVector<Bound> bounds = find_bounds(item);
  if (bounds.empty()) return nullptr;
  LLVMContext& context = item.getContext();
  Function* test =
      Function::Create(FunctionType::get(Type::getInt1Ty(context), item.getFunctionType()->params(), false),
                       GlobalValue::InternalLinkage, "is_idle", item.getParent());
  IRBuilder<> builder(BasicBlock::Create(context, "entry", test));
  Value* is_idle = builder.getFalse();
  for (const Bound& bound : bounds)
    is_idle = builder.CreateOr(excludes_group(builder, bound, tiling), is_idle);
  builder.CreateRet(is_idle);
  return test;
}

void skip_idle_groups(Function& group, Function& test) {
  Instruction* start = group.getEntryBlock().getTerminator();
  CallInst* is_idle =
      IRBuilder<>(start).CreateCall(&test, SmallVector<Value*>(make_pointer_range(group.args())));
  ReplaceInstWithInst(SplitBlockAndInsertIfThen(is_idle, start, /*Unreachable=*/true),
                      ReturnInst::Create(group.getContext()));
  inline_call(*is_idle);
  test.eraseFromParent();
}

}  // namespace weft

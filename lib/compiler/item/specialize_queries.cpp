#include <llvm/IR/ConstantRange.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <map>

#include "abi/launch_record.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/primitives.h"
#include "compiler/item/passes.h"

namespace weft {

using namespace llvm;

namespace {

/// Maps a dimension of the kernel to the launch record's, or back.
unsigned exchanged(unsigned dimension, unsigned lane_dimension) {
  return dimension == 0 ? lane_dimension : dimension == lane_dimension ? 0 : dimension;
}

/// Emits the value of each query once, in the entry block.
class Answers {
 public:
  Answers(Function& item, const Specialization& specialization)
      : builder_(&*item.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()), facts_(specialization) {}

  Value* get(Primitive query, unsigned dimension = 0) {
    Value*& answer = answers_[{query, dimension}];
    if (!answer) answer = compute(query, dimension);
    return answer;
  }

  /// Returns the value that the kernel must see. With merged groups, it follows from the global id.
  Value* for_kernel(Primitive query, unsigned dimension) {
    if (!facts_.has_merged_groups()) return get(query, dimension);
    Value* extent = size(facts_.merged_size[exchanged(dimension, facts_.lane_dimension)]);
    const auto position = [&] {
      Value* id = get(Primitive::global_id, dimension);
      return builder_.CreateSub(id, get(Primitive::global_offset, dimension), "", true, facts_.small_ids);
    };
    switch (query) {
      case Primitive::local_id: return builder_.CreateURem(position(), extent);
      case Primitive::group_id: return builder_.CreateUDiv(position(), extent);
      case Primitive::local_size:
      case Primitive::enqueued_local_size: return extent;
      case Primitive::group_count: return builder_.CreateUDiv(get(Primitive::global_size, dimension), extent);
      case Primitive::group_start: {
        Value* id = get(Primitive::global_id, dimension);
        return builder_.CreateSub(id, for_kernel(Primitive::local_id, dimension));
      }
      default: return get(query, dimension);
    }
  }

  /// Emits the test that a work-item of a padded launch is within the global size.
  Value* is_within_range() {
    Value* within = builder_.getTrue();
    for (unsigned d = 0; d < 2; ++d) {
      // A launch is padded only if its ids fit 31 bits.
      const auto narrow = [&](Primitive query) {
        return builder_.CreateTrunc(get(query, d), builder_.getInt32Ty(), "", true, true);
      };
      Value* id = narrow(Primitive::global_id);
      Value* offset = narrow(Primitive::global_offset);
      Value* end = builder_.CreateNSWAdd(offset, narrow(Primitive::global_size));
      within = builder_.CreateAnd(builder_.CreateICmpSLT(id, end), within);
    }
    return within;
  }

  Value* points_into(CallInst& call, Primitive start, Primitive bytes) {
    IRBuilder<> builder(&call);
    Type* size = size_type(builder);
    Value* offset = builder.CreateSub(builder.CreatePtrToInt(call.getArgOperand(0), size),
                                      builder.CreatePtrToInt(get(start), size));
    return builder.CreateICmpULT(offset, get(bytes));
  }

 private:
  Value* size(uint64_t value) { return ConstantInt::get(size_type(builder_), value); }

  /// Emits a query with the range [low, high).
  Value* bounded(Primitive query, unsigned dimension, uint64_t low, uint64_t high) {
    CallInst* call = emit_query(builder_, query, dimension);
    const unsigned bits = call->getType()->getIntegerBitWidth();
    call->addRangeRetAttr(ConstantRange(APInt(bits, low), APInt(bits, high)));
    return call;
  }

  Value* small(Primitive query, unsigned dimension, uint64_t low, uint64_t divisor = 1) {
    if (!facts_.small_ids) return emit_query(builder_, query, dimension);
    return bounded(query, dimension, low, divideCeil(small_id_limit, divisor));
  }

  Value* compute(Primitive query, unsigned dimension) {
    const uint32_t local_size = facts_.local_size[dimension];
    const uint32_t enqueued_size = facts_.uniform_groups ? local_size : 0;
    switch (query) {
      case Primitive::local_id:
        if (local_size == 1) return size(0);
        return bounded(query, dimension, 0, local_size ? local_size : max_work_group_size);
      case Primitive::local_size:
        return local_size ? size(local_size) : bounded(query, dimension, 1, max_work_group_size + 1);
      case Primitive::enqueued_local_size:
        if (facts_.uniform_groups) return get(Primitive::local_size, dimension);
        return bounded(query, dimension, 1, max_work_group_size + 1);
      case Primitive::global_offset: return facts_.zero_offset ? size(0) : small(query, dimension, 0);
      case Primitive::global_size:
      case Primitive::group_count: return small(query, dimension, 1);
      case Primitive::group_id: return small(query, dimension, 0, std::max(enqueued_size, 1U));
      case Primitive::group_start:
        if (!enqueued_size || !facts_.zero_offset) return small(query, dimension, 0);
        return builder_.CreateMul(get(Primitive::group_id, dimension), size(enqueued_size), "", true,
                                  facts_.small_ids);
      case Primitive::global_id: {
        Value* start = get(Primitive::group_start, dimension);
        return builder_.CreateAdd(start, get(Primitive::local_id, dimension), "global_id", true,
                                  facts_.small_ids);
      }
      case Primitive::work_dim: return bounded(query, 0, 1, 4);
      case Primitive::lane:
        if (facts_.sub_group_size == 1) return builder_.getInt32(0);
        return bounded(query, 0, 0, std::max(facts_.sub_group_size, 1U));
      case Primitive::sub_group_id: return bounded(query, 0, 0, max_work_group_size);
      default: return emit_query(builder_, query);
    }
  }

  IRBuilder<> builder_;
  const Specialization& facts_;
  std::map<std::pair<Primitive, unsigned>, Value*> answers_;
};

unsigned launch_dimension(const CallInst& query, unsigned lane_dimension) {
  const unsigned asked = dimension_of(&query);
  return has_dimension(primitive_of(&query)) ? exchanged(asked, lane_dimension) : asked;
}

/// Lowers a sub-group primitive for sub-groups of one work-item. Such code is never widened, which is where
/// they are usually lowered.
void lower_for_single_lane(CallInst& call, Primitive primitive) {
  switch (primitive) {
    case Primitive::ballot:
      return replace(call, IRBuilder<>(&call).CreateZExt(call.getArgOperand(0), call.getType()));
    case Primitive::shuffle_32:
    case Primitive::shuffle_64: return replace(call, call.getArgOperand(0));
    case Primitive::sub_group_barrier: call.eraseFromParent(); return;
    default: return;
  }
}

}  // namespace

void specialize_queries(Function& item, const Specialization& specialization) {
  const SmallVector<CallInst*> calls = find_all<CallInst>(item);
  BasicBlock* body = split_off_allocas(item);
  Answers answers(item, specialization);
  for (CallInst* call : calls) {
    const Primitive primitive = primitive_of(call);
    if (is_query(primitive))
      replace(*call, answers.for_kernel(primitive, launch_dimension(*call, specialization.lane_dimension)));
    if (primitive == Primitive::barrier && specialization.has_merged_groups()) call->eraseFromParent();
    if (specialization.sub_group_size == 1) lower_for_single_lane(*call, primitive);
    if (primitive == Primitive::is_local)
      replace(*call, answers.points_into(*call, Primitive::local_memory, Primitive::local_bytes));
    if (primitive == Primitive::is_private)
      replace(*call, answers.points_into(*call, Primitive::scratch, Primitive::scratch_bytes));
  }
  if (specialization.padded) {
    BasicBlock* padding = BasicBlock::Create(item.getContext(), "padding", &item);
    ReturnInst::Create(item.getContext(), padding);
    Value* within = answers.is_within_range();
    ReplaceInstWithInst(item.getEntryBlock().getTerminator(), BranchInst::Create(body, padding, within));
  }
}

}  // namespace weft

#include <llvm/IR/DebugInfoMetadata.h>

#include "abi/check_record.h"
#include "compiler/checks/checks.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/primitives.h"

namespace weft {
using namespace llvm;
namespace {

/// The exit block starts with one phi for each of these fields.
constexpr size_t reported_fields[] = {offsetof(CheckRecord, site), offsetof(CheckRecord, object),
                                      offsetof(CheckRecord, object_bytes), offsetof(CheckRecord, offset),
                                      offsetof(CheckRecord, bytes)};

}  // namespace

FaultExit::FaultExit(Function& item, std::vector<Remark>& sites)
    : sites_(sites), block_(BasicBlock::Create(item.getContext(), "fault", &item)) {
  IRBuilder<> builder(block_);
  for (size_t i = 0; i < std::size(reported_fields); ++i) builder.CreatePHI(builder.getInt64Ty(), 0);
  Value* record = emit_query(builder, Primitive::check_record);
  const auto field = [&](size_t offset) {
    return builder.CreateConstGEP1_64(builder.getInt8Ty(), record, offset);
  };
  Value* earlier = builder.CreateAtomicRMW(AtomicRMWInst::Xchg, field(offsetof(CheckRecord, has_fault)),
                                           builder.getInt32(1), Align(4), AtomicOrdering::Monotonic);
  BasicBlock* first = add_block(builder, "first_fault");
  BasicBlock* end = add_block(builder, "faulted");
  builder.CreateCondBr(builder.CreateIsNull(earlier), first, end);

  builder.SetInsertPoint(first);
  for (auto [value, offset] : zip(block_->phis(), reported_fields))
    builder.CreateAlignedStore(&value, field(offset), Align(4));
  for (unsigned d = 0; d < 3; ++d) {
    Value* id = builder.CreateZExt(emit_query(builder, Primitive::global_id, d), builder.getInt64Ty());
    builder.CreateAlignedStore(id, field(offsetof(CheckRecord, global_id) + sizeof(uint64_t) * d), Align(4));
  }
  builder.CreateBr(end);
  ReturnInst::Create(item.getContext(), end);
}

void FaultExit::take_if(Value* condition, Instruction& place, std::string what,
                        std::optional<Access> access) {
  BasicBlock* before = place.getParent();
  IRBuilder<> builder(place.getContext());
  BasicBlock* after = open_gap_before(builder, place, "checked");
  builder.CreateCondBr(condition, block_, after);

  Value* zero = builder.getInt64(0);
  const auto [object, object_bytes, offset, bytes] = access.value_or(Access{zero, zero, zero, zero});
  Value* const values[] = {builder.getInt64(sites_.size()), object, object_bytes, offset, bytes};
  for (auto [phi, value] : zip(block_->phis(), values)) phi.addIncoming(value, before);

  const DILocation* line = place.getDebugLoc();
  sites_.push_back({line ? line->getFilename().str() : "", line ? line->getLine() : 0, std::move(what)});
}

}  // namespace weft

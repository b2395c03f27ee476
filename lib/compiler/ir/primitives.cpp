#include "compiler/ir/primitives.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "abi/launch_record.h"
#include "compiler/ir/error.h"

namespace weft {

using namespace llvm;

namespace {

constexpr StringLiteral prefix = "__weft_";

// In the order of the enumeration.
constexpr StringLiteral names[] = {"",
                                   "global_id",
                                   "local_id",
                                   "group_id",
                                   "group_start",
                                   "global_size",
                                   "global_offset",
                                   "local_size",
                                   "enqueued_local_size",
                                   "group_count",
                                   "first_group",
                                   "box_groups",
                                   "work_dim",
                                   "range_first",
                                   "range_end",
                                   "local_memory",
                                   "local_bytes",
                                   "scratch",
                                   "scratch_bytes",
                                   "group_scratch",
                                   "program_variables",
                                   "printf_buffer",
                                   "check_record",
                                   "child_queue",
                                   "sub_group_id",
                                   "lane",
                                   "resume_point",
                                   "is_local",
                                   "is_private",
                                   "agree",
                                   "agreed",
                                   "barrier",
                                   "yield",
                                   "suspend",
                                   "sub_group_barrier",
                                   "ballot",
                                   "shuffle_32",
                                   "shuffle_64"};
static_assert(std::size(names) == static_cast<size_t>(Primitive::shuffle_64) + 1);

std::string name_of(Primitive primitive, unsigned dimension) {
  const std::string name = (prefix + names[static_cast<size_t>(primitive)]).str();
  return has_dimension(primitive) ? name + "_" + std::to_string(dimension) : name;
}

StringMap<Primitive> index_names() {
  StringMap<Primitive> index;
  for (size_t i = 1; i < std::size(names); ++i) {
    const auto primitive = static_cast<Primitive>(i);
    for (unsigned dimension = 0; dimension < 3; ++dimension) index[name_of(primitive, dimension)] = primitive;
  }
  return index;
}

Type* result_type(IRBuilderBase& builder, Primitive primitive) {
  switch (primitive) {
    case Primitive::work_dim:
    case Primitive::sub_group_id:
    case Primitive::lane:
    case Primitive::resume_point: return builder.getInt32Ty();
    case Primitive::local_memory:
    case Primitive::group_scratch: return builder.getPtrTy(local_space);
    case Primitive::scratch: return builder.getPtrTy(private_space);
    case Primitive::program_variables:
    case Primitive::check_record:
    case Primitive::child_queue:
    case Primitive::printf_buffer: return builder.getPtrTy(global_space);
    case Primitive::agree:
    case Primitive::agreed: return builder.getInt1Ty();
    default: return is_collective(primitive) ? builder.getVoidTy() : size_type(builder);
  }
}

size_t field_offset(Primitive query) {
  switch (query) {
    case Primitive::global_offset: return offsetof(LaunchRecord, global_offset);
    case Primitive::global_size: return offsetof(LaunchRecord, global_size);
    case Primitive::group_count: return offsetof(LaunchRecord, group_count);
    case Primitive::enqueued_local_size: return offsetof(LaunchRecord, enqueued_local_size);
    case Primitive::local_size: return offsetof(LaunchRecord, local_size);
    case Primitive::first_group: return offsetof(LaunchRecord, first_group);
    case Primitive::box_groups: return offsetof(LaunchRecord, box_groups);
    case Primitive::work_dim: return offsetof(LaunchRecord, work_dim);
    case Primitive::program_variables: return offsetof(LaunchRecord, program_variables);
    case Primitive::printf_buffer: return offsetof(LaunchRecord, printf_buffer);
    case Primitive::check_record: return offsetof(LaunchRecord, check_record);
    case Primitive::child_queue: return offsetof(LaunchRecord, child_queue);
    case Primitive::local_bytes: return offsetof(LaunchRecord, local_bytes);
    case Primitive::scratch_bytes: return offsetof(LaunchRecord, scratch_bytes);
    default: throw InternalError("a primitive was left for the entry function");
  }
}

CallInst* emit(IRBuilderBase& builder, Primitive primitive, unsigned dimension, ArrayRef<Value*> operands) {
  SmallVector<Type*> types;
  for (const Value* operand : operands) types.push_back(operand->getType());
  Module& module = *builder.GetInsertBlock()->getModule();
  auto* type = FunctionType::get(result_type(builder, primitive), types, false);
  auto* callee = cast<Function>(module.getOrInsertFunction(name_of(primitive, dimension), type).getCallee());
  callee->setDoesNotThrow();
  callee->setWillReturn();
  if (is_query(primitive)) {
    callee->setNotConvergent();
    callee->setSpeculatable();
  } else {
    callee->setConvergent();
  }
  if (!is_collective(primitive)) callee->setDoesNotAccessMemory();
  return builder.CreateCall(callee, operands);
}

}  // namespace

Primitive primitive_of(const Value* value) {
  static const StringMap<Primitive> index = index_names();
  const auto* call = dyn_cast<CallInst>(value);
  if (!call || isa<IntrinsicInst>(call)) return Primitive::none;
  return index.lookup(call->getCalledOperand()->getName());
}

unsigned dimension_of(const Value* query) {
  if (!has_dimension(primitive_of(query))) return 0;
  return cast<CallInst>(query)->getCalledOperand()->getName().back() - '0';
}

size_t record_offset(const CallInst& query) {
  return field_offset(primitive_of(&query)) + sizeof(uint64_t) * dimension_of(&query);
}

SmallVector<CallInst*> calls_to(Function& function, Primitive primitive) {
  SmallVector<CallInst*> calls;
  for (Instruction& instruction : instructions(function))
    if (primitive_of(&instruction) == primitive) calls.push_back(cast<CallInst>(&instruction));
  return calls;
}

CallInst* emit_query(IRBuilderBase& builder, Primitive query, unsigned dimension) {
  return emit(builder, query, dimension, {});
}

CallInst* emit_call(IRBuilderBase& builder, Primitive primitive, ArrayRef<Value*> operands) {
  return emit(builder, primitive, 0, operands);
}

IntegerType* size_type(const IRBuilderBase& builder) {
  return builder.GetInsertBlock()->getDataLayout().getIntPtrType(builder.getContext());
}

bool has_barrier(const Loop& loop) {
  return any_of(loop.blocks(), [](const BasicBlock* block) {
    return any_of(*block, [](const Instruction& call) { return primitive_of(&call) == Primitive::barrier; });
  });
}

}  // namespace weft

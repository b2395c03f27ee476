// A *primitive* is a call that stands for something only the compiler can supply, such as a work-item's id.
// The built-in library calls those that kernel/include/primitives.h declares, and passes add the others. All
// are lowered before code generation.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IRBuilder.h>

#include "compiler/ir/address_spaces.h"

namespace weft {

enum class Primitive : uint8_t {
  none,

  // Queries with a dimension. In a widened function, local_id is the id of the gang's first work-item.
  global_id,
  local_id,
  group_id,
  group_start,  ///< The global id of the group's first work-item.
  global_size,
  global_offset,
  local_size,
  enqueued_local_size,
  group_count,
  first_group,
  box_groups,

  // Other queries.
  work_dim,
  range_first,  ///< The range of work-groups that was passed to the KernelEntry.
  range_end,
  local_memory,
  local_bytes,
  scratch,
  scratch_bytes,
  group_scratch,
  program_variables,
  printf_buffer,
  check_record,
  child_queue,
  sub_group_id,
  lane,  ///< The work-item's index in its gang.
  resume_point,

  // Pure functions of their operands.
  is_local,
  is_private,
  agree,   ///< True only if its condition is the same in every lane. It may be false even then.
  agreed,  ///< The common value of a condition for which `agree` was true.

  // Collectives: calls that work-items make together.
  barrier,
  yield,  ///< Lets the group's other gangs run.
  suspend,
  sub_group_barrier,
  ballot,
  shuffle_32,
  shuffle_64,
};

Primitive primitive_of(const llvm::Value* value);
unsigned dimension_of(const llvm::Value* query);
/// Returns the offset of the query's field in the LaunchRecord. Throws InternalError if there is none.
size_t record_offset(const llvm::CallInst& query);

/// True if the primitive has no operands and no side effects, so that it can be repeated anywhere.
constexpr bool is_query(Primitive primitive) {
  return primitive > Primitive::none && primitive < Primitive::is_local;
}
constexpr bool has_dimension(Primitive primitive) {
  return is_query(primitive) && primitive < Primitive::work_dim;
}
constexpr bool is_collective(Primitive primitive) { return primitive >= Primitive::barrier; }

llvm::SmallVector<llvm::CallInst*> calls_to(llvm::Function& function, Primitive primitive);

llvm::CallInst* emit_query(llvm::IRBuilderBase& builder, Primitive query, unsigned dimension = 0);
llvm::CallInst* emit_call(llvm::IRBuilderBase& builder, Primitive primitive,
                          llvm::ArrayRef<llvm::Value*> operands = {});

/// Returns the device's size_t.
llvm::IntegerType* size_type(const llvm::IRBuilderBase& builder);

bool has_barrier(const llvm::Loop& loop);

}  // namespace weft

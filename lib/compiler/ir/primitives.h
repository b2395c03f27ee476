// Calls that stand for what only the compiler can supply. The built-in library makes those that
// kernel/include/primitives.h declares, and the passes add the rest. None is left in native code.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IRBuilder.h>

#include "compiler/ir/address_spaces.h"

namespace weft {

enum class Primitive : uint8_t {
  none,

  // Queries with a dimension. In a widened function, local_id is that of the gang's first work-item.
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
  range_first,  ///< The range of groups that the entry function was given.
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
  lane,  ///< The work-item's place in its gang.
  resume_point,

  // Functions of their operands.
  is_local,
  is_private,
  agree,   ///< True only if a condition is the same in the whole gang. It may be false even so.
  agreed,  ///< That condition, once `agree` has held.

  // Calls that work-items make together.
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
/// Where the LaunchRecord has its answer. Throws InternalError if it has none.
size_t record_offset(const llvm::CallInst& query);

/// Whether it has no operands and no effect, so that it can be asked again anywhere.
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

/// The type of size_t on the device.
llvm::IntegerType* size_type(const llvm::IRBuilderBase& builder);

bool has_barrier(const llvm::Loop& loop);

}  // namespace weft

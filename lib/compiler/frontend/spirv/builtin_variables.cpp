#include "compiler/frontend/spirv/reader.h"

namespace weft::spirv {
namespace {

using spv::BuiltIn;

enum class Answer : uint8_t { size_by_dimension, size, number, lanes };

struct VariableQuery {
  BuiltIn variable;
  const char* function;
  Answer answer;
};

constexpr VariableQuery variable_queries[] = {
    {BuiltIn::GlobalInvocationId, "get_global_id", Answer::size_by_dimension},
    {BuiltIn::LocalInvocationId, "get_local_id", Answer::size_by_dimension},
    {BuiltIn::WorkgroupId, "get_group_id", Answer::size_by_dimension},
    {BuiltIn::GlobalSize, "get_global_size", Answer::size_by_dimension},
    {BuiltIn::GlobalOffset, "get_global_offset", Answer::size_by_dimension},
    {BuiltIn::WorkgroupSize, "get_local_size", Answer::size_by_dimension},
    {BuiltIn::EnqueuedWorkgroupSize, "get_enqueued_local_size", Answer::size_by_dimension},
    {BuiltIn::NumWorkgroups, "get_num_groups", Answer::size_by_dimension},
    {BuiltIn::GlobalLinearId, "get_global_linear_id", Answer::size},
    {BuiltIn::LocalInvocationIndex, "get_local_linear_id", Answer::size},
    {BuiltIn::WorkDim, "get_work_dim", Answer::number},
    {BuiltIn::SubgroupSize, "get_sub_group_size", Answer::number},
    {BuiltIn::SubgroupMaxSize, "get_max_sub_group_size", Answer::number},
    {BuiltIn::NumSubgroups, "get_num_sub_groups", Answer::number},
    {BuiltIn::NumEnqueuedSubgroups, "get_enqueued_num_sub_groups", Answer::number},
    {BuiltIn::SubgroupId, "get_sub_group_id", Answer::number},
    {BuiltIn::SubgroupLocalInvocationId, "get_sub_group_local_id", Answer::number},
    {BuiltIn::SubgroupEqMask, "get_sub_group_eq_mask", Answer::lanes},
    {BuiltIn::SubgroupGeMask, "get_sub_group_ge_mask", Answer::lanes},
    {BuiltIn::SubgroupGtMask, "get_sub_group_gt_mask", Answer::lanes},
    {BuiltIn::SubgroupLeMask, "get_sub_group_le_mask", Answer::lanes},
    {BuiltIn::SubgroupLtMask, "get_sub_group_lt_mask", Answer::lanes},
};

llvm::Value* ask(Reader& reader, const VariableQuery& query, llvm::Type* type) {
  auto& builder = reader.builder;
  if (query.answer == Answer::lanes)
    return reader.call_builtin(query.function, llvm::FixedVectorType::get(builder.getInt32Ty(), 4), {});
  if (query.answer != Answer::size_by_dimension) {
    llvm::Type* given = query.answer == Answer::size ? reader.size_type() : builder.getInt32Ty();
    return builder.CreateZExtOrTrunc(reader.call_builtin(query.function, given, {}), type);
  }
  if (!type->isVectorTy())
    throw ProgramError(std::string("the variable for ") + query.function + " is no vector");
  llvm::Value* all = llvm::PoisonValue::get(type);
  for (unsigned i = 0; i < width_of(type); ++i) {
    llvm::Value* one = reader.call_builtin(query.function, reader.size_type(), {builder.getInt32(i)});
    all = builder.CreateInsertElement(all, builder.CreateZExtOrTrunc(one, type->getScalarType()), i);
  }
  return all;
}

}  // namespace

llvm::Value* emit_builtin_variable(Reader& reader, const Statement& variable) {
  const uint32_t number = reader.binary.decorations(variable.result, Decoration::BuiltIn).front().front();
  const auto* query = std::ranges::find(variable_queries, BuiltIn{number}, &VariableQuery::variable);
  if (query == std::end(variable_queries))
    throw ProgramError("OpenCL has no built-in variable number " + std::to_string(number));
  llvm::Type* type = reader.pointee(variable.type);
  llvm::Value* copy = reader.allocate(type);
  reader.builder.CreateStore(ask(reader, *query, type), copy);
  return copy;
}

}  // namespace weft::spirv

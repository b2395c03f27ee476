// SPIR-V's work-group and sub-group instructions.
#include "compiler/frontend/spirv/reader.h"

namespace weft::spirv {
namespace {

using llvm::Value;

struct Collective {
  Op opcode;
  const char* name;
  Sign sign = Sign::is_signed;
};

constexpr Collective uniform_reductions[] = {
    {Op::OpGroupIAdd, "add"},
    {Op::OpGroupFAdd, "add"},
    {Op::OpGroupIMulKHR, "mul"},
    {Op::OpGroupFMulKHR, "mul"},
    {Op::OpGroupFMin, "min"},
    {Op::OpGroupSMin, "min"},
    {Op::OpGroupUMin, "min", Sign::is_unsigned},
    {Op::OpGroupFMax, "max"},
    {Op::OpGroupSMax, "max"},
    {Op::OpGroupUMax, "max", Sign::is_unsigned},
    {Op::OpGroupBitwiseAndKHR, "and"},
    {Op::OpGroupBitwiseOrKHR, "or"},
    {Op::OpGroupBitwiseXorKHR, "xor"},
    {Op::OpGroupLogicalAndKHR, "logical_and"},
    {Op::OpGroupLogicalOrKHR, "logical_or"},
    {Op::OpGroupLogicalXorKHR, "logical_xor"},
};

constexpr Collective non_uniform_reductions[] = {
    {Op::OpGroupNonUniformIAdd, "add"},
    {Op::OpGroupNonUniformFAdd, "add"},
    {Op::OpGroupNonUniformIMul, "mul"},
    {Op::OpGroupNonUniformFMul, "mul"},
    {Op::OpGroupNonUniformFMin, "min"},
    {Op::OpGroupNonUniformSMin, "min"},
    {Op::OpGroupNonUniformUMin, "min", Sign::is_unsigned},
    {Op::OpGroupNonUniformFMax, "max"},
    {Op::OpGroupNonUniformSMax, "max"},
    {Op::OpGroupNonUniformUMax, "max", Sign::is_unsigned},
    {Op::OpGroupNonUniformBitwiseAnd, "and"},
    {Op::OpGroupNonUniformBitwiseOr, "or"},
    {Op::OpGroupNonUniformBitwiseXor, "xor"},
    {Op::OpGroupNonUniformLogicalAnd, "logical_and"},
    {Op::OpGroupNonUniformLogicalOr, "logical_or"},
    {Op::OpGroupNonUniformLogicalXor, "logical_xor"},
};

/// Instructions that map to the built-in "sub_group_" + name, with the same operands except for the scope.
constexpr Collective sub_group_functions[] = {
    {Op::OpGroupNonUniformElect, "elect"},
    {Op::OpGroupNonUniformAll, "non_uniform_all"},
    {Op::OpGroupNonUniformAny, "non_uniform_any"},
    {Op::OpGroupNonUniformAllEqual, "non_uniform_all_equal"},
    {Op::OpGroupNonUniformBroadcast, "non_uniform_broadcast"},
    {Op::OpGroupNonUniformBroadcastFirst, "broadcast_first"},
    {Op::OpGroupNonUniformBallot, "ballot"},
    {Op::OpGroupNonUniformInverseBallot, "inverse_ballot"},
    {Op::OpGroupNonUniformBallotBitExtract, "ballot_bit_extract"},
    {Op::OpGroupNonUniformBallotFindLSB, "ballot_find_lsb"},
    {Op::OpGroupNonUniformBallotFindMSB, "ballot_find_msb"},
    {Op::OpGroupNonUniformShuffle, "shuffle"},
    {Op::OpGroupNonUniformShuffleXor, "shuffle_xor"},
    {Op::OpGroupNonUniformShuffleUp, "shuffle_up"},
    {Op::OpGroupNonUniformShuffleDown, "shuffle_down"},
    {Op::OpGroupNonUniformRotateKHR, "rotate"},
};

constexpr Collective intel_functions[] = {
    {Op::OpSubgroupShuffleINTEL, "shuffle"},
    {Op::OpSubgroupShuffleDownINTEL, "shuffle_down"},
    {Op::OpSubgroupShuffleUpINTEL, "shuffle_up"},
    {Op::OpSubgroupShuffleXorINTEL, "shuffle_xor"},
};

Rule reduction_rule(const Collective& collective, bool is_uniform) {
  return [&collective, is_uniform](Reader& reader, const Statement& statement) {
    const bool is_clustered = spv::GroupOperation{statement[1]} == spv::GroupOperation::ClusteredReduce;
    const char* kind =
        std::array{"reduce_", "scan_inclusive_", "scan_exclusive_", "clustered_reduce_"}.at(statement[1]);
    // OpenCL C has uniform sub-group functions only for add, min and max. Other operations use the
    // non-uniform ones.
    const bool keeps_name =
        is_uniform && (!names_sub_group(reader, statement[0]) || statement.opcode <= Op::OpGroupSMax);
    return call_with_ints_for_bools(
        reader,
        llvm::Twine(group_prefix(reader, statement[0])) + (keeps_name || is_clustered ? "" : "non_uniform_") +
            kind + collective.name,
        reader.type(statement.type), reader.operands(statement, 2), collective.sign);
  };
}

Value* sub_group_function(Reader& reader, const Statement& statement, const Collective& collective) {
  Operands operands = reader.operands(statement, 1);
  for (size_t i = 1; i < operands.size(); ++i)
    operands[i].value = reader.builder.CreateZExtOrTrunc(operands[i].value, reader.builder.getInt32Ty());
  const char* clustered = operands.size() == 3 ? "clustered_" : "";
  return call_with_ints_for_bools(
      reader, llvm::Twine(group_prefix(reader, statement[0])) + clustered + collective.name,
      reader.type(statement.type), operands, collective.sign);
}

Value* broadcast(Reader& reader, const Statement& statement) {
  auto& builder = reader.builder;
  llvm::Type* index = names_sub_group(reader, statement[0]) ? builder.getInt32Ty() : reader.size_type();
  Operands operands{reader.value(statement[1])};
  Value* source = reader.value(statement[2]);
  for (unsigned i = 0; i < width_of(source->getType()); ++i) {
    Value* one = source->getType()->isVectorTy() ? builder.CreateExtractElement(source, i) : source;
    operands.push_back(builder.CreateZExtOrTrunc(one, index));
  }
  return call_with_ints_for_bools(reader, llvm::Twine(group_prefix(reader, statement[0])) + "broadcast",
                                  reader.type(statement.type), operands, Sign::is_signed);
}

Rule vote_rule(const char* name) {
  return [name](Reader& r, const Statement& s) {
    return call_with_ints_for_bools(r, llvm::Twine(group_prefix(r, s[0])) + name, r.type(s.type),
                                    r.operands(s, 1), Sign::is_signed);
  };
}

Value* block_access(Reader& reader, const Statement& statement) {
  const bool reads = statement.type != 0;
  const Operands operands = reader.operands(statement);
  llvm::Type* data = reads ? reader.type(statement.type) : operands.back().value->getType();
  if (!data->isIntOrIntVectorTy() || data->isIntOrIntVectorTy(1))
    throw ProgramError(statement.name() + " needs integers");
  const char* word = std::array{"_uc", "_us", "", "_ul"}.at(llvm::Log2_32(data->getScalarSizeInBits() / 8));
  return reader.call_builtin(llvm::Twine("intel_sub_group_block_") + (reads ? "read" : "write") + word +
                                 (data->isVectorTy() ? std::to_string(width_of(data)) : ""),
                             reads ? data : reader.builder.getVoidTy(), operands);
}

Value* read_clock(Reader& reader, const Statement& statement) {
  const bool is_of_device = reader.number(statement[0]) == static_cast<uint32_t>(spv::Scope::Device);
  Value* ticks = reader.call_builtin(is_of_device ? "clock_read_device" : "clock_read_work_group",
                                     reader.builder.getInt64Ty(), {});
  return reader.builder.CreateBitCast(ticks, reader.type(statement.type));
}

}  // namespace

bool names_sub_group(Reader& reader, Id scope) {
  const auto named = static_cast<spv::Scope>(reader.number(scope));
  if (named != spv::Scope::Subgroup && named != spv::Scope::Workgroup)
    throw ProgramError("the scope of execution must be Workgroup or Subgroup");
  return named == spv::Scope::Subgroup;
}

const char* group_prefix(Reader& reader, Id scope) {
  return names_sub_group(reader, scope) ? "sub_group_" : "work_group_";
}

void add_group_rules(Rules& rules) {
  for (const Collective& one : uniform_reductions) rules[one.opcode] = reduction_rule(one, true);
  for (const Collective& one : non_uniform_reductions) rules[one.opcode] = reduction_rule(one, false);
  for (const Collective& one : sub_group_functions)
    rules[one.opcode] = [&one](Reader& r, const Statement& s) { return sub_group_function(r, s, one); };
  for (const Collective& one : intel_functions)
    rules[one.opcode] = builtin_rule(std::string("intel_sub_group_") + one.name);
  rules[Op::OpGroupAll] = vote_rule("all");
  rules[Op::OpGroupAny] = vote_rule("any");
  rules[Op::OpGroupBroadcast] = broadcast;
  rules[Op::OpGroupNonUniformBallotBitCount] = [](Reader& r, const Statement& s) {
    const char* kind = std::array{"bit_count", "inclusive_scan", "exclusive_scan"}.at(s[1]);
    return r.call_builtin(llvm::Twine("sub_group_ballot_") + kind, r.type(s.type), r.operands(s, 2));
  };
  rules[Op::OpGroupAsyncCopy] = builtin_rule("async_work_group_strided_copy", Sign::is_unsigned, 1);
  rules[Op::OpGroupWaitEvents] = builtin_rule("wait_group_events", Sign::is_signed, 1);
  rules[Op::OpSubgroupBlockReadINTEL] = rules[Op::OpSubgroupBlockWriteINTEL] = block_access;
  rules[Op::OpSubgroupImageBlockReadINTEL] = rules[Op::OpSubgroupImageBlockWriteINTEL] = block_access;
  rules[Op::OpReadClockKHR] = read_clock;
}

}  // namespace weft::spirv

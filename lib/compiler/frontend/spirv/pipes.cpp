// The pipe instructions have the same operands as the functions that Clang calls.
#include "compiler/frontend/spirv/reader.h"

namespace weft::spirv {
namespace {

constexpr std::pair<Op, const char*> item_pipe_functions[] = {
    {Op::OpReadPipe, "__read_pipe_2"},
    {Op::OpWritePipe, "__write_pipe_2"},
    {Op::OpReservedReadPipe, "__read_pipe_4"},
    {Op::OpReservedWritePipe, "__write_pipe_4"},
    {Op::OpReserveReadPipePackets, "__reserve_read_pipe"},
    {Op::OpReserveWritePipePackets, "__reserve_write_pipe"},
    {Op::OpCommitReadPipe, "__commit_read_pipe"},
    {Op::OpCommitWritePipe, "__commit_write_pipe"},
};

constexpr std::pair<Op, const char*> group_pipe_functions[] = {
    {Op::OpGroupReserveReadPipePackets, "reserve_read_pipe"},
    {Op::OpGroupReserveWritePipePackets, "reserve_write_pipe"},
    {Op::OpGroupCommitReadPipe, "commit_read_pipe"},
    {Op::OpGroupCommitWritePipe, "commit_write_pipe"},
};

Rule pipe_query_rule(const char* name) {
  return [name](Reader& r, const Statement& s) {
    const auto* pipe = llvm::dyn_cast<llvm::TargetExtType>(r.value(s[0])->getType());
    const bool writes = pipe != nullptr && llvm::is_contained(pipe->int_params(), 1U);
    return r.call_symbol(llvm::Twine(name) + (writes ? "_wo" : "_ro"), r.result_type(s), r.operands(s));
  };
}

}  // namespace

void add_pipe_rules(Rules& rules) {
  for (const auto& [opcode, name] : item_pipe_functions)
    rules[opcode] = [name = name](Reader& r, const Statement& s) {
      return r.call_symbol(name, r.result_type(s), r.operands(s));
    };
  for (const auto& [opcode, name] : group_pipe_functions) {
    rules[opcode] = [name = name](Reader& r, const Statement& s) {
      return r.call_symbol(llvm::Twine("__") + group_prefix(r, s[0]) + name, r.result_type(s),
                           r.operands(s, 1));
    };
  }
  rules[Op::OpGetNumPipePackets] = pipe_query_rule("__get_pipe_num_packets");
  rules[Op::OpGetMaxPipePackets] = pipe_query_rule("__get_pipe_max_packets");
  rules[Op::OpIsValidReserveId] = [](Reader& r, const Statement& s) {
    return r.call_builtin("is_valid_reserve_id", r.result_type(s), r.operands(s));
  };
}

}  // namespace weft::spirv

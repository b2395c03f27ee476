// SPIR-V's instructions for device-side enqueue, as calls into kernel/enqueue/.
#include "compiler/frontend/spirv/reader.h"

namespace weft::spirv {
namespace {

using llvm::Value;

constexpr std::pair<Op, const char*> event_functions[] = {
    {Op::OpGetDefaultQueue, "get_default_queue"}, {Op::OpCreateUserEvent, "create_user_event"},
    {Op::OpIsValidEvent, "is_valid_event"},       {Op::OpRetainEvent, "retain_event"},
    {Op::OpReleaseEvent, "release_event"},        {Op::OpSetUserEventStatus, "set_user_event_status"},
};

Value* as_generic(Reader& reader, Value* pointer) {
  return reader.builder.CreateAddrSpaceCast(pointer, reader.builder.getPtrTy(generic_space));
}

Value* no_block(Reader& reader) {
  return llvm::Constant::getNullValue(reader.builder.getPtrTy(generic_space));
}

/// Returns the address of an ndrange_t. The specification passes the struct by value, but some front ends
/// pass a pointer.
Value* range_address(Reader& reader, Id id) {
  Value* range = reader.value(id);
  if (range->getType()->isPointerTy())
    return reader.builder.CreateAddrSpaceCast(range, reader.builder.getPtrTy());
  Value* copy = reader.allocate(range->getType());
  reader.builder.CreateStore(range, copy);
  return copy;
}

Value* build_range(Reader& reader, const Statement& statement) {
  auto& builder = reader.builder;
  llvm::Type* sizes = reader.value(statement[0])->getType();
  Value* range = reader.allocate(reader.type(statement.type));
  llvm::Type* layout = llvm::StructType::get(
      builder.getInt32Ty(), llvm::ArrayType::get(llvm::ArrayType::get(reader.size_type(), 3), 3));
  builder.CreateStore(builder.getInt32(sizes->isArrayTy() ? sizes->getArrayNumElements() : 1), range);
  // The operands are the global size, the local size and the offset. ndrange_t has the offset first.
  for (unsigned i = 0; i < 3; ++i) {
    Value* field = builder.CreateGEP(
        layout, range, {builder.getInt32(0), builder.getInt32(1), builder.getInt32((i + 1) % 3)});
    builder.CreateStore(reader.value(statement[i]), field);
  }
  return builder.CreateLoad(reader.type(statement.type), range);
}

/// Returns an array with the sizes of a block's local memory arguments. Each may be passed by value or by
/// pointer.
Value* local_sizes(Reader& reader, Words ids) {
  auto& builder = reader.builder;
  Value* sizes = reader.allocate(llvm::ArrayType::get(reader.size_type(), ids.size()));
  for (unsigned i = 0; i < ids.size(); ++i) {
    Value* size = reader.value(ids[i]);
    size = size->getType()->isPointerTy() ? builder.CreateLoad(reader.size_type(), size)
                                          : builder.CreateZExtOrTrunc(size, reader.size_type());
    builder.CreateStore(size, builder.CreateConstGEP1_32(reader.size_type(), sizes, i));
  }
  return sizes;
}

Value* enqueue_kernel(Reader& reader, const Statement& statement) {
  const Words sizes = statement.operands.drop_front(10);
  llvm::Function* kernel = wrap_as_kernel(reader, statement[6], "block." + llvm::Twine(statement.result));
  kernel->setLinkage(llvm::GlobalValue::InternalLinkage);
  return reader.call_symbol(
      "__enqueue_block", reader.builder.getInt32Ty(),
      {reader.value(statement[0]), range_address(reader, statement[2]), reader.value(statement[3]),
       as_generic(reader, reader.value(statement[4])), as_generic(reader, reader.value(statement[5])),
       as_generic(reader, kernel), as_generic(reader, reader.value(statement[7])), reader.value(statement[8]),
       reader.builder.getInt32(sizes.size()), local_sizes(reader, sizes)});
}

/// The results of these queries are the same for every block, so null is passed for it.
Rule block_query_rule(const char* symbol, bool has_range) {
  return [=](Reader& r, const Statement& s) {
    Operands operands{no_block(r), no_block(r)};
    if (has_range) operands.insert(operands.begin(), range_address(r, s[0]));
    return r.call_symbol(symbol, r.builder.getInt32Ty(), operands);
  };
}

}  // namespace

void add_enqueue_rules(Rules& rules) {
  for (const auto& [opcode, name] : event_functions)
    rules[opcode] = [name = name](Reader& r, const Statement& s) {
      return r.call_builtin(name, r.result_type(s), r.operands(s));
    };
  rules[Op::OpBuildNDRange] = build_range;
  rules[Op::OpEnqueueKernel] = enqueue_kernel;
  rules[Op::OpEnqueueMarker] = builtin_rule("enqueue_marker");
  rules[Op::OpCaptureEventProfilingInfo] = [](Reader& r, const Statement& s) {
    return r.call_builtin("capture_event_profiling_info", r.result_type(s),
                          {r.value(s[0]), r.value(s[1]), {r.value(s[2]), r.builder.getVoidTy()}});
  };
  rules[Op::OpGetKernelWorkGroupSize] = block_query_rule("__get_kernel_work_group_size_impl", false);
  rules[Op::OpGetKernelPreferredWorkGroupSizeMultiple] =
      block_query_rule("__get_kernel_preferred_work_group_size_multiple_impl", false);
  rules[Op::OpGetKernelNDrangeMaxSubGroupSize] =
      block_query_rule("__get_kernel_max_sub_group_size_for_ndrange_impl", true);
  rules[Op::OpGetKernelNDrangeSubGroupCount] =
      block_query_rule("__get_kernel_sub_group_count_for_ndrange_impl", true);
  rules[Op::OpGetKernelMaxNumSubgroups] = [](Reader& r, const Statement& s) {
    return r.call_symbol("__get_kernel_max_sub_groups", r.result_type(s), {});
  };
  rules[Op::OpGetKernelLocalSizeForSubgroupCount] = [](Reader& r, const Statement& s) {
    return r.call_symbol("__get_kernel_size_for_sub_groups", r.result_type(s), {r.value(s[0])});
  };
}

}  // namespace weft::spirv

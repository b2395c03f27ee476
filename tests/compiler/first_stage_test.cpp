// Tests the IR that the first stage leaves for a back end.
#include <gmock/gmock.h>
#include <llvm/Bitcode/BitcodeReader.h>

#include "compiler/item/work_item.h"
#include "requests.h"

namespace weft {
namespace {

/// Leaves the module as SPIR, and returns the work-item's function as text.
class PrintingBackend : public Backend {
 public:
  using Backend::Backend;
  BackendTraits traits() const override { return {.fixed_sub_group_size = 64}; }
  Optimizer& prepare_for_inlining() override { return optimizer_; }
  void compile(WorkItem& item) override { llvm::raw_string_ostream(text) << *item.function->getParent(); }

  std::string text;

 private:
  Optimizer optimizer_{nullptr};
};

std::string first_stage_of(const std::string& body) {
  const GenerateRequest request = request_for(
      "kernel void k(global atomic_int* x, global atomic_float* f, local atomic_flag* flag) {" + body + "}",
      {}, "-cl-std=CL3.0");
  llvm::LLVMContext context;
  const auto module = llvm::cantFail(llvm::parseBitcodeFile({text_of(request.bitcode), "program"}, context));
  Compilation compilation{request, *module};
  PrintingBackend backend(compilation);
  WorkItem item = make_work_item(compilation, backend);
  backend.compile(item);
  return backend.text;
}

TEST(FirstStage, KeepsTheFlagsAndScopesOfBarriers) {
  for (const auto& [call, expected] :
       {std::pair{"barrier(CLK_LOCAL_MEM_FENCE);", "@__weft_barrier(i32 noundef 1, i32 noundef 1)"},
        {"work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);",
         "@__weft_barrier(i32 noundef 2, i32 noundef 2)"},
        {"sub_group_barrier(CLK_IMAGE_MEM_FENCE);",
         "@__weft_sub_group_barrier(i32 noundef 4, i32 noundef 4)"}})
    EXPECT_THAT(first_stage_of(call), testing::HasSubstr(expected)) << call;
}

TEST(FirstStage, KeepsTheScopesOfAtomicsAndFences) {
  for (const auto& [call, expected] :
       {std::pair{"atomic_fetch_add_explicit(x, 1, memory_order_relaxed, memory_scope_work_group);",
                  R"(syncscope("workgroup") monotonic)"},
        {"atomic_store(x, 1);", R"(syncscope("device") seq_cst)"},
        {"int old = 0; atomic_compare_exchange_weak_explicit(x, &old, 1, memory_order_relaxed, "
         "memory_order_relaxed, memory_scope_sub_group);",
         R"(syncscope("subgroup") monotonic monotonic)"},
        {"atomic_fetch_max_explicit(f, 1.0f, memory_order_relaxed, memory_scope_work_group);",
         R"(syncscope("workgroup") monotonic monotonic)"},
        {"atomic_flag_clear_explicit(flag, memory_order_release, memory_scope_work_group);",
         R"(syncscope("workgroup") release)"},
        {"atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acquire, memory_scope_work_group);",
         R"(fence syncscope("workgroup") acquire, !weft.fence_flags)"}})
    EXPECT_THAT(first_stage_of(call), testing::HasSubstr(expected)) << call;
}

}  // namespace
}  // namespace weft

// Checks the table of built-ins' effects against what the built-in library's code does.
#include <gmock/gmock.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

#include <set>

#include "compiler/builtins/effects.h"
#include "compiler/builtins/library.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/llvm_compat.h"
#include "compiler/ir/optimizer.h"
#include "compiler/ir/reach.h"
#include "requests.h"

namespace weft {
namespace {

class EffectsTable : public testing::Test {
 protected:
  EffectsTable() { set_spir_target(module_, 64); }

  /// Links the whole library, as for a back end whose work-group functions do not use sub-groups. Any other
  /// back end gives every kernel sub-groups, so the table need not say that those functions use them.
  void link_library() {
    for (const llvm::StringRef symbol : builtin_symbols(module_))
      module_.getOrInsertFunction(symbol, llvm::Type::getVoidTy(context_));
    link_builtins(module_);
    std::set<llvm::Function*> callers;
    for (llvm::User* user :
         llvm::make_early_inc_range(module_.getFunction("__weft_scans_by_sub_groups")->users())) {
      callers.insert(llvm::cast<llvm::Instruction>(user)->getFunction());
      replace(*llvm::cast<llvm::Instruction>(user), llvm::ConstantInt::getFalse(context_));
    }
    Optimizer optimizer(nullptr);
    for (llvm::Function* caller : callers) optimizer.run(*caller, "sccp,simplifycfg,adce");
  }

  llvm::LLVMContext context_;
  llvm::Module module_{"library", context_};
};

TEST_F(EffectsTable, NamesOnlyRealBuiltins) {
  std::set<llvm::StringRef> names{"printf"};  // The compiler lowers this one itself.
  for (const llvm::StringRef symbol : builtin_symbols(module_)) names.insert(base_name(symbol));
  EXPECT_GT(builtin_effects().size(), 200);
  for (const llvm::StringRef name : builtin_effects().keys()) EXPECT_TRUE(names.contains(name)) << name.str();
}

TEST_F(EffectsTable, HasTheEffectOfEveryPrimitiveThatABuiltinReaches) {
  link_library();
  std::set<std::string> seen;
  for (const llvm::StringRef symbol : builtin_symbols(module_)) {
    const llvm::Function& builtin = *module_.getFunction(symbol);
    const BuiltinEffects effects = effects_of(symbol);
    bool reaches_barrier = false;
    for (const llvm::Function* callee : find_reach(builtin).functions) {
      const llvm::StringRef name = callee->getName();
      const auto expect = [&](std::initializer_list<const char*> prefixes, bool has_effect) {
        for (const char* prefix : prefixes) {
          if (!name.starts_with(prefix)) continue;
          seen.insert(prefix);
          EXPECT_TRUE(has_effect) << symbol.str() << " reaches " << name.str();
        }
      };
      if (!callee->isDeclaration()) continue;
      reaches_barrier |= name == "__weft_barrier";
      expect({"__weft_local_id", "__weft_local_size", "__weft_enqueued_local_size", "__weft_group_id",
              "__weft_group_count"},
             effects.observes_groups);
      expect({"__weft_group_scratch"}, effects.cooperates);
      expect({"__weft_lane", "__weft_sub_group_", "__weft_ballot", "__weft_shuffle_"},
             effects.uses_sub_groups && effects.cooperates && effects.observes_groups);
      expect({"__weft_child_queue"}, effects.enqueues && effects.needs.has(Feature::device_enqueue));
      // Only some overloads of Intel's block functions take an image. The kernel's argument shows that need.
      expect({"__weft_image_"},
             effects.needs.has(Feature::images) || symbol.contains("intel_sub_group_block"));
      expect({"__weft_recast_from_read_end", "__weft_recast_from_write_end"},
             effects.needs.has(Feature::pipes));
      expect({"llvm.readcyclecounter"},
             effects.needs.has(Feature::kernel_clock) || effects.needs.has(Feature::device_clock));
    }
    EXPECT_EQ(effects.barrier, reaches_barrier) << symbol.str();
  }
  EXPECT_EQ(seen.size(), 15) << "a primitive that this test looks for has been renamed";
}

TEST(KernelFeatures, ComeFromTheBuiltinsThatABlockCalls) {
  const ProgramSignature program = executable_of(R"(
    kernel void k(read_only pipe int packets, read_only image2d_t image, global int* out) {
      enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1),
                     ^{ out[0] = get_image_width(image) + get_pipe_num_packets(packets); });
    })",
                                                 {}, "-cl-std=CL3.0")
                                       .signature;
  ASSERT_EQ(program.blocks.size(), 1);
  EXPECT_EQ(program.blocks.front().features, (Features{Feature::images, Feature::pipes}));
}

}  // namespace
}  // namespace weft

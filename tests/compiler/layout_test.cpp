#include <gmock/gmock.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/SourceMgr.h>

#include "compiler/cpu/isa/cpu_target.h"

namespace weft {
namespace {

using testing::HasSubstr;

/// ARMv7 aligns the vector to 8 bytes, where OpenCL C aligns it to 16.
constexpr const char* program = R"(
  target datalayout = "e-p:32:32-i64:64-v128:128"
  %pair = type { i8, <4 x i32> }
  @table = addrspace(2) constant [2 x %pair] [%pair { i8 1, <4 x i32> <i32 2, i32 3, i32 4, i32 5> },
                                              %pair { i8 6, <4 x i32> <i32 7, i32 8, i32 9, i32 10> }]
  define spir_func ptr @field(ptr byval(%pair) %pairs) {
    %copy = alloca %pair, align 16
    %first = getelementptr i32, ptr %copy, i32 1
    %second = getelementptr %pair, ptr %pairs, i32 1, i32 1
    ret ptr %second
  }
  define spir_func void @copy(ptr %from, ptr %to) {
    %whole = load [2 x %pair], ptr %from, align 16
    store [2 x %pair] %whole, ptr %to, align 16
    ret void
  })";

class RetargetingToArm : public testing::Test {
 protected:
  RetargetingToArm() {
    CpuTarget(target_at_level(Isa::armv7, Os::gnu_linux, "neon")).retarget(*module_);
    EXPECT_FALSE(llvm::verifyModule(*module_, &llvm::errs()));
  }

  llvm::LLVMContext context_;
  llvm::SMDiagnostic error_;
  std::unique_ptr<llvm::Module> module_ = llvm::parseAssemblyString(program, error_, context_);
};

TEST_F(RetargetingToArm, KeepsOffsetsAndSizesInCode) {
  std::string text;
  llvm::raw_string_ostream(text) << *module_;
  EXPECT_THAT(text, HasSubstr("define ptr @field(ptr byval([32 x i8])"));
  EXPECT_THAT(text, HasSubstr("alloca [32 x i8], align 16"));
  EXPECT_THAT(text, HasSubstr("getelementptr i8, ptr %pairs, i32 48"));
  EXPECT_THAT(text, HasSubstr("getelementptr i32, ptr %copy, i32 1"));
}

TEST_F(RetargetingToArm, KeepsOffsetsInLoadsAndStoresOfWholeStructs) {
  std::vector<uint64_t> loaded, stored;
  for (const llvm::Instruction& instruction : module_->getFunction("copy")->getEntryBlock()) {
    const llvm::Value* address = llvm::getLoadStorePointerOperand(&instruction);
    if (address == nullptr) continue;
    llvm::APInt offset(32, 0);
    address->stripAndAccumulateConstantOffsets(module_->getDataLayout(), offset, /*AllowNonInbounds=*/true);
    (llvm::isa<llvm::LoadInst>(instruction) ? loaded : stored).push_back(offset.getZExtValue());
  }
  EXPECT_THAT(loaded, testing::ElementsAre(0, 16, 32, 48));
  EXPECT_EQ(stored, loaded);
}

TEST_F(RetargetingToArm, KeepsTheBytesOfConstants) {
  llvm::GlobalVariable* table = module_->getGlobalVariable("table");
  const auto byte_at = [&](unsigned offset) {
    return llvm::cast<llvm::ConstantInt>(
               llvm::ConstantFoldLoadFromConst(table->getInitializer(), llvm::Type::getInt8Ty(context_),
                                               llvm::APInt(32, offset), module_->getDataLayout()))
        ->getZExtValue();
  };
  EXPECT_EQ(table->getAlign(), llvm::Align(16));
  EXPECT_THAT((std::vector{byte_at(0), byte_at(16), byte_at(32), byte_at(60)}),
              testing::ElementsAre(1, 2, 6, 10));
}

}  // namespace
}  // namespace weft

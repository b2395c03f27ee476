#include "compiler/codegen/machine.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>

#include "compiler/codegen/spir_layout.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/error.h"
#include "compiler/ir/llvm_compat.h"
#include "compiler/ir/optimizer.h"

namespace weft {
namespace {

class BackEndPasses : public llvm::legacy::PassManager {
 public:
  explicit BackEndPasses(const ExtraPasses& extra) : extra_(extra) {}

  void add(llvm::Pass* pass) override {
    const llvm::AnalysisID id = pass->getPassID();
    PassManager::add(pass);
    if (id == &llvm::FinalizeISelID && extra_.after_selection) PassManager::add(extra_.after_selection());
    if (id == &llvm::PrologEpilogCodeInserterID && extra_.after_frame_layout)
      PassManager::add(extra_.after_frame_layout());
  }

 private:
  const ExtraPasses& extra_;
};

}  // namespace

void move_to_machine(llvm::Module& module, const llvm::TargetMachine& machine) {
  change_layout_keeping_offsets(module, machine.createDataLayout());
  set_triple(module, machine.getTargetTriple());
  for (llvm::Function& function : module) {
    function.setCallingConv(llvm::CallingConv::C);
    for (llvm::CallBase* call : find_all<llvm::CallBase>(function))
      call->setCallingConv(llvm::CallingConv::C);
  }
}

Bytes run_back_end(llvm::TargetMachine& machine, llvm::Module& module, llvm::CodeGenFileType kind,
                   const ExtraPasses& extra) {
  // Loop strength reduction takes time quadratic in the number of loops, and on a CPU each barrier makes one.
  const auto is_huge = [](const llvm::Function& function) { return function.size() > huge_block_count; };
  set_llvm_switch("disable-lsr", llvm::toStringRef(llvm::any_of(module, is_huge)));
  // A value that is hoisted out of many loops is live in all of them, which makes register allocation slow.
  set_llvm_switch("disable-machine-licm", llvm::toStringRef(llvm::any_of(module, has_many_loops)));
  // Limits how many earlier memory accesses the instruction scheduler compares each access with.
  set_llvm_switch("dag-maps-huge-region", "128");
  // ARM's back end searches the basic block for each post-increment candidate, which can take minutes.
  set_llvm_switch("arm-max-base-updates-to-check", "2");
  // Expand 128-bit (`long long`) divisions and conversions inline, since there is no compiler-rt to call.
  set_llvm_switch("expand-div-rem-bits", "64");
  set_llvm_switch("expand-fp-convert-bits", "64");
  llvm::SmallVector<char, 0> output;
  llvm::raw_svector_ostream stream(output);
  BackEndPasses passes(extra);
  passes.add(new llvm::TargetLibraryInfoWrapperPass(machine.getTargetTriple()));
  if (machine.addPassesToEmitFile(passes, stream, nullptr, kind))
    throw InternalError("the back end emits no code");
  passes.run(module);
  return {output.begin(), output.end()};
}

}  // namespace weft

#include "compiler/ir/optimizer.h"

#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Scalar/InferAddressSpaces.h>

#include "compiler/ir/error.h"
#include "compiler/ir/kernel_alias.h"

namespace weft {

using namespace llvm;

bool has_many_loops(Function& function) {
  constexpr size_t many = 256;
  return function.size() > many && LoopInfo(DominatorTree(function)).getLoopsInPreorder().size() > many;
}

struct Optimizer::Managers {
  explicit Managers(TargetMachine* machine) : builder(machine) {}

  PassBuilder builder;
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager call_graphs;
  ModuleAnalysisManager modules;
};

Optimizer::Optimizer(TargetMachine* machine, unsigned generic)
    : managers_(std::make_unique<Managers>(machine)) {
  auto& [builder, loops, functions, call_graphs, modules] = *managers_;
  functions.registerPass([generic] { return KernelAlias(generic); });
  functions.registerPass([] {
    AAManager analyses;
    analyses.registerFunctionAnalysis<KernelAlias>();
    analyses.registerFunctionAnalysis<BasicAA>();
    return analyses;
  });
  functions.registerPass([machine] {
    TargetLibraryInfoImpl library(machine ? machine->getTargetTriple() : Triple());
    library.disableAllFunctions();
    return TargetLibraryAnalysis(library);
  });
  builder.registerModuleAnalyses(modules);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, call_graphs, modules);
  builder.registerPipelineParsingCallback(
      [generic](StringRef name, FunctionPassManager& passes, ArrayRef<PassBuilder::PipelineElement>) {
        if (name != "infer-named-spaces") return false;
        passes.addPass(InferAddressSpacesPass(generic));
        return true;
      });
}

Optimizer::~Optimizer() = default;

bool Optimizer::run(Function& function, StringRef passes) {
  FunctionPassManager manager;
  if (Error error = managers_->builder.parsePassPipeline(manager, passes))
    throw InternalError(toString(std::move(error)));
  bool changed = false;
  with_analyses([&](FunctionAnalysisManager& analyses) {
    changed = !manager.run(function, analyses).areAllPreserved();
  });
  return changed;
}

void Optimizer::with_analyses(function_ref<void(FunctionAnalysisManager&)> pass) {
  pass(managers_->functions);
  managers_->functions.clear();  // Weft's passes do not report what they preserve.
}

}  // namespace weft

#include "compiler/frontend/executable.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <set>

#include "compiler/builtins/library.h"
#include "compiler/ir/editing.h"
#include "compiler/ir/error.h"
#include "compiler/ir/optimizer.h"
#include "compiler/program/indirect_code.h"
#include "compiler/program/limits.h"
#include "compiler/program/opaque_types.h"

namespace weft {
namespace {

/// Returns a function's source name in quotes, without the prefix that Clang gives a kernel's body.
std::string quoted_name(const llvm::GlobalValue& value) {
  llvm::StringRef name = value.getName();
  name.consume_front("__clang_ocl_kern_imp_");
  return "'" + llvm::demangle(name) + "'";
}

/// True for functions that the compiler lowers itself, and which therefore need no definition.
bool is_lowered(const llvm::Function& function) {
  return function.isIntrinsic() || function.getName() == "printf" ||
         function.getName().starts_with(recast_prefix) ||
         function.getName() == "__translate_sampler_initializer";
}

/// Checks the call graph of each kernel, depth first.
class CallChecker {
 public:
  void visit(llvm::Function& function) {
    if (path_.contains(&function)) return report_recursion(function);
    if (!inlined_sizes_.try_emplace(&function).second) return;
    path_.insert(&function);
    uint64_t size = 0;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (call != nullptr) check(*call);
      if (const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
          variable != nullptr && !llvm::isa<llvm::Constant>(variable->getArraySize()))
        errors_.insert(quoted_name(function) + " allocates private memory of a size that is not constant");
      size += 1 + (call != nullptr ? inlined_sizes_.lookup(call->getCalledFunction()) : 0);
    }
    path_.pop_back();
    if (size <= limits::inlined_instructions) {
      inlined_sizes_[&function] = size;
    } else {
      errors_.insert(quoted_name(function) + " is past the limit of " +
                     llvm::utostr(limits::inlined_instructions) + " instructions once its calls are inlined");
    }
  }

  bool reached(const llvm::Function& function) const { return inlined_sizes_.contains(&function); }
  std::set<std::string> take_errors() { return std::move(errors_); }

 private:
  void check(llvm::CallBase& call) {
    if (call.isInlineAsm()) return;  // The kernel's signature says which devices can run it.
    const llvm::Function& caller = *call.getFunction();
    auto* callee = llvm::dyn_cast<llvm::Function>(call.getCalledOperand()->stripPointerCastsAndAliases());
    if (callee == nullptr) {
      errors_.insert(quoted_name(caller) + " calls through a pointer or a block");
      return;
    }
    if (callee->isDeclaration() && !is_lowered(*callee) && !is_builtin(*callee)) {
      errors_.insert(quoted_name(caller) + " calls " + quoted_name(*callee) + ", which is not defined");
    } else if (call.getFunctionType() != callee->getFunctionType()) {
      errors_.insert(quoted_name(caller) + " calls " + quoted_name(*callee) +
                     " with other types than it is defined with");
    } else {
      // Another object may have declared this kernel as a plain function, with another calling convention.
      call.setCalledOperand(callee);
      call.setCallingConv(callee->getCallingConv());
    }
    visit(*callee);
  }

  void report_recursion(const llvm::Function& function) {
    std::string cycle;
    for (const llvm::Function* step : llvm::make_range(llvm::find(path_, &function), path_.end())) {
      cycle += quoted_name(*step) + " calls ";
    }
    errors_.insert("OpenCL C does not allow recursion: " + cycle + quoted_name(function));
  }

  llvm::SetVector<const llvm::Function*> path_;
  llvm::DenseMap<const llvm::Function*, uint64_t> inlined_sizes_;  ///< Zero if already reported.
  std::set<std::string> errors_;
};

/// OpenCL C forbids recursion, but other platforms accept it where their optimisers turn it into a loop.
void turn_recursion_into_loops(llvm::Module& module) {
  for (llvm::Function& function : module) {
    const auto is_own_call = [&](const llvm::User* user) {
      return llvm::isa<llvm::CallInst>(user) && llvm::cast<llvm::CallInst>(user)->getFunction() == &function;
    };
    if (llvm::any_of(function.users(), is_own_call))
      Optimizer(nullptr).run(function, "sroa,instcombine<no-verify-fixpoint>,simplifycfg,tailcallelim");
  }
}

void drop_unreached_functions(llvm::Module& module, const CallChecker& checker) {
  for (llvm::Function& function : module) {
    if (!checker.reached(function)) function.deleteBody();
  }
  for (llvm::Function& function : llvm::make_early_inc_range(module)) {
    function.removeDeadConstantUsers();
    if (!checker.reached(function) && function.use_empty()) function.eraseFromParent();
  }
}

}  // namespace

void call_kernels_as_functions(llvm::Module& module) {
  for (llvm::Function& function : module)
    for (llvm::CallBase* call : find_all<llvm::CallBase>(function))
      if (call->getCallingConv() == llvm::CallingConv::SPIR_KERNEL)
        call->setCallingConv(llvm::CallingConv::SPIR_FUNC);
}

void finish_executable(llvm::Module& module) {
  number_blocks(module);
  number_labels(module);
  turn_recursion_into_loops(module);
  CallChecker checker;
  for (llvm::Function& function : module) {
    if (is_constructor(function) ||
        (function.getCallingConv() == llvm::CallingConv::SPIR_KERNEL && !function.isDeclaration())) {
      checker.visit(function);
    }
  }
  drop_unreached_functions(module, checker);
  call_kernels_as_functions(module);

  std::set<std::string> errors = checker.take_errors();
  for (llvm::GlobalVariable& variable : llvm::make_early_inc_range(module.globals())) {
    if (!variable.isDeclaration()) continue;
    variable.removeDeadConstantUsers();
    if (variable.use_empty()) {
      variable.eraseFromParent();
    } else {
      errors.insert("the variable " + quoted_name(variable) + " is not defined");
    }
  }
  if (!errors.empty()) throw ProgramError(llvm::join(errors, "\nerror: "));
}

}  // namespace weft

#include "compiler/nvptx/nvptx_target.h"

#include <llvm-c/Target.h>
#include <llvm/IR/Module.h>

#include "compiler/codegen/machine.h"
#include "compiler/ir/error.h"
#include "compiler/ir/llvm_compat.h"
#include "compiler/program/module_flags.h"
#include "target/nvptx.h"

namespace weft {

NvptxTarget::NvptxTarget(const Target& target) {
  llvm::StringRef number = target.features.size() == 2 ? llvm::StringRef(target.features[0]) : "";
  if (!number.consume_front("sm_") || number.getAsInteger(10, architecture_))
    throw ProgramError("a GPU's features are its architecture and a version of PTX, such as sm_90,ptx78");

  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
  set_llvm_switch("nvptx-short-ptr", "true");  // Pointers into shared memory have 32 bits.
  machine_ =
      create_target_machine(llvm::Triple(target.triple()), target.features[0], "+" + target.features[1]);
  if (machine_ == nullptr) throw ProgramError("this compiler has no back end for " + target.triple());
}

void NvptxTarget::retarget(llvm::Module& module) const {
  move_to_machine(module, *machine_);
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    function.removeFnAttr("frame-pointer");
    function.addFnAttr("no-builtins");
    if (has_flag(module, flush_denormals_flag))
      function.addFnAttr("denormal-fp-math-f32", "preserve-sign,preserve-sign");
  }
}

void NvptxTarget::make_kernel(llvm::Function& function, unsigned max_group_items) {
  function.setCallingConv(llvm::CallingConv::PTX_Kernel);
  set_ptx_limit(function, "maxntid", max_group_items);
  // A limit that would not let a work-group fit is no limit, and ptxas has a least one.
  const uint64_t wanted = flag_value(*function.getParent(), max_registers_flag);
  const uint64_t threads = llvm::alignTo(max_group_items, 4 * nvptx::warp_size);
  if (wanted != 0 && wanted < 256 && llvm::alignTo(wanted, 8) * threads <= nvptx::registers_per_group)
    set_ptx_limit(function, "maxnreg", std::max<uint64_t>(wanted, 24));
}

Bytes NvptxTarget::emit(llvm::Module& module, bool optimize) const {
  machine_->setOptLevel(optimize ? llvm::CodeGenOptLevel::Aggressive : llvm::CodeGenOptLevel::Less);
  return run_back_end(*machine_, module, llvm::CodeGenFileType::AssemblyFile);
}

}  // namespace weft

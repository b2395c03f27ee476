#include "compiler/cpu/link/helpers.h"

#include <llvm/IR/Module.h>
#include <llvm/TargetParser/Triple.h>

#include "compiler/builtins/library.h"
#include "compiler/ir/error.h"

namespace weft {
namespace {

// Windows grows a stack one page at a time, when the guard page is touched. So a function with a large frame
// first calls a stack probe, with the frame's size in rax. The probe must preserve all other registers, so it
// is written in assembly.

constexpr const char* win64_stack_probe = R"(
  .text
  .globl ___chkstk_ms
___chkstk_ms:
  pushq %rax
  pushq %rcx
  leaq 24(%rsp), %rcx   # The frame's top
  negq %rax
  addq %rcx, %rax       # and its bottom.
1:
  subq $4096, %rcx
  cmpq %rax, %rcx
  cmovbq %rax, %rcx
  testb %al, (%rcx)
  cmpq %rax, %rcx
  jne 1b
  popq %rcx
  popq %rax
  retq
)";

/// Win32's probe must also move the stack pointer to the bottom of the frame.
constexpr const char* win32_stack_probe = R"(
  .text
  .globl __alloca
__alloca:
  pushl %ecx
  leal 8(%esp), %ecx
  negl %eax
  addl %ecx, %eax
1:
  subl $4096, %ecx
  cmpl %eax, %ecx
  cmovbl %eax, %ecx
  testb %al, (%ecx)
  cmpl %eax, %ecx
  jne 1b
  xchgl %eax, %esp
  movl (%eax), %ecx
  pushl 4(%eax)         # The return address.
  retl
)";

/// On ARM, x15 has the frame's size in units of 16 bytes, and the probe may change x16 and x17.
constexpr const char* winarm64_stack_probe = R"(
  .text
  .globl __chkstk
  .p2align 2
__chkstk:
  sub x16, sp, x15, lsl #4
  mov x17, sp
1:
  sub x17, x17, #4096
  cmp x17, x16
  csel x17, x17, x16, hi
  ldr xzr, [x17]
  b.hi 1b
  ret
)";

const char* assembly_of(llvm::StringRef symbol) {
  if (symbol == "__chkstk") return winarm64_stack_probe;
  if (symbol == "___chkstk_ms") return win64_stack_probe;
  return symbol == "__alloca" ? win32_stack_probe : nullptr;
}

/// In the library the helpers have a prefix, so that programs cannot call them by accident.
std::string library_name(llvm::StringRef name) { return "__weft_helper_" + name.str(); }

}  // namespace

std::unique_ptr<llvm::Module> load_helpers(const std::vector<std::string>& symbols,
                                           const llvm::Triple& triple, llvm::LLVMContext& context) {
  auto module = std::make_unique<llvm::Module>("helpers", context);
  module->setDataLayout(triple.isArch32Bit() ? "e-p:32:32-i64:64" : "e-i64:64");

  const size_t underscores = triple.isOSWindows() && triple.isArch32Bit() ? 1 : 0;
  std::vector<llvm::StringRef> names;
  for (const llvm::StringRef symbol : symbols) {
    if (const char* assembly = assembly_of(symbol)) {
      module->appendModuleInlineAsm(assembly);
    } else {
      names.push_back(symbol.drop_front(underscores));
    }
  }

  // The declarations' types do not matter: linking replaces each with its definition.
  for (const llvm::StringRef name : names)
    module->getOrInsertFunction(library_name(name), llvm::Type::getVoidTy(context));
  link_builtins(*module);

  for (const llvm::StringRef name : names) {
    llvm::Function* helper = module->getFunction(library_name(name));
    if (helper->isDeclaration())
      throw InternalError("the native code calls '" + name.str() + "', which Weft lacks");
    helper->setName(name);
    helper->setLinkage(llvm::GlobalValue::ExternalLinkage);
    helper->setVisibility(llvm::GlobalValue::HiddenVisibility);
  }
  return module;
}

void set_helper_conventions(llvm::Module& retargeted_helpers) {
  for (llvm::Function& helper : retargeted_helpers) {
    if (helper.getName().starts_with("__aeabi_") || helper.getName().starts_with("__gnu_"))
      helper.setCallingConv(llvm::CallingConv::ARM_AAPCS);
  }
}

}  // namespace weft

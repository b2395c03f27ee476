#include "compiler/frontend/frontend.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Linker/Linker.h>

#include "compiler/frontend/executable.h"
#include "compiler/frontend/opencl_c/clang.h"
#include "compiler/frontend/spirv/spirv.h"
#include "compiler/ir/error.h"
#include "compiler/program/module_flags.h"
#include "compiler/program/signature.h"

namespace weft {
namespace {

PortableModule package(llvm::Module& module, ModuleKind kind) {
  PortableModule portable{.kind = kind,
                          .address_bits = module.getDataLayout().getPointerSizeInBits(),
                          .llvm_version = LLVM_VERSION_MAJOR};
  if (kind == ModuleKind::executable) {
    finish_executable(module);
    portable.signature = describe_program(module);
  }
  llvm::SmallVector<char, 0> bitcode;
  llvm::BitcodeWriter writer(bitcode);
  writer.writeModule(module);
  writer.writeStrtab();
  portable.bitcode.assign(bitcode.begin(), bitcode.end());
  return portable;
}

/// Allows 2.5 ulp in float divisions, as Clang does for source. SPIR-V has no way to express that.
void allow_inexact_division(llvm::Module& module) {
  llvm::MDNode* accuracy = llvm::MDBuilder(module.getContext()).createFPMath(2.5F);
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (instruction.getOpcode() == llvm::Instruction::FDiv &&
          instruction.getType()->getScalarType()->isFloatTy())
        instruction.setMetadata(llvm::LLVMContext::MD_fpmath, accuracy);
    }
  }
}

std::unique_ptr<llvm::Module> unpack(const PortableModule& portable, llvm::LLVMContext& context) {
  if (portable.llvm_version > LLVM_VERSION_MAJOR) {
    throw ProgramError("a binary was made with LLVM " + std::to_string(portable.llvm_version) +
                       ", which is newer than this compiler's");
  }
  auto module = llvm::parseBitcodeFile(llvm::MemoryBufferRef(text_of(portable.bitcode), "program"), context);
  if (!module) throw ProgramError("a binary is damaged: " + llvm::toString(module.takeError()));
  call_kernels_as_functions(**module);
  std::string faults;
  if (llvm::raw_string_ostream stream(faults); llvm::verifyModule(**module, &stream))
    throw ProgramError("a binary is damaged: " + faults);
  return std::move(*module);
}

}  // namespace

void compile(const CompileRequest& request, llvm::LLVMContext& context, Reply& reply) {
  if (const std::unique_ptr<llvm::Module> module = run_clang(request, context, reply)) {
    reply.module = package(*module, request.link ? ModuleKind::executable : ModuleKind::object);
  }
}

void compile(const SpirvRequest& request, llvm::LLVMContext& context, Reply& reply) {
  if (!request.result) {
    reply.constants = inspect_spirv(request);
    return;
  }
  BuildOptions options = request.options;
  options.debug = false;  // The SPIR-V reader keeps no variables for a debugger.
  const std::unique_ptr<llvm::Module> module = read_spirv(request, context);
  record_options(*module, options);
  if (!options.exact_roots) allow_inexact_division(*module);
  if (options.uniform_groups) {
    for (llvm::Function& function : *module) function.removeFnAttr("uniform-work-group-size");
  }
  reply.module = package(*module, *request.result);
}

void link(const LinkRequest& request, llvm::LLVMContext& context, Reply& reply) {
  if (request.inputs.empty()) throw ProgramError("there is nothing to link");

  const std::unique_ptr<llvm::Module> module = unpack(request.inputs.front(), context);
  llvm::Linker linker(*module);
  for (const PortableModule& input : llvm::drop_begin(request.inputs)) {
    if (input.address_bits != request.inputs.front().address_bits) {
      throw ProgramError("the programs were compiled for addresses of different widths");
    }
    if (linker.linkInModule(unpack(input, context))) return;  // The diagnostic handler has logged the error.
  }
  reply.module =
      package(*module, request.options.create_library ? ModuleKind::library : ModuleKind::executable);
}

}  // namespace weft

#include "compiler/frontend/opencl_c/clang_compat.h"

#include <clang/AST/Attr.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/TextDiagnosticBuffer.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <llvm/Config/llvm-config.h>

#include "compiler/ir/error.h"

namespace weft {
namespace {

void parse_arguments(const std::vector<std::string>& arguments, clang::CompilerInvocation& invocation) {
  std::vector<const char*> pointers;
  pointers.reserve(arguments.size());
  for (const std::string& argument : arguments) pointers.push_back(argument.c_str());

  clang::TextDiagnosticBuffer errors;
#if LLVM_VERSION_MAJOR >= 22
  clang::DiagnosticOptions options;
#else
  auto* options = new clang::DiagnosticOptions;
#endif
  clang::DiagnosticsEngine diagnostics(new clang::DiagnosticIDs, options, &errors, /*ShouldOwnClient=*/false);
  if (!clang::CompilerInvocation::CreateFromArgs(invocation, pointers, diagnostics)) {
    throw InternalError("Clang refused its arguments: " + errors.err_begin()->second);
  }
}

}  // namespace

std::unique_ptr<clang::CompilerInstance> create_compiler(
    const std::vector<std::string>& arguments, const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>& files,
    llvm::raw_ostream& log) {
  auto compiler = std::make_unique<clang::CompilerInstance>();
  parse_arguments(arguments, compiler->getInvocation());
  compiler->setVerboseOutputStream(log);
#if LLVM_VERSION_MAJOR >= 22
  compiler->setVirtualFileSystem(files);
  compiler->createDiagnostics(new clang::TextDiagnosticPrinter(log, compiler->getDiagnosticOpts()));
  compiler->createFileManager();
#else
  compiler->createDiagnostics(new clang::TextDiagnosticPrinter(log, &compiler->getDiagnosticOpts()));
  compiler->createFileManager(files);
#endif
  return compiler;
}

std::unique_ptr<clang::CodeGenerator> create_code_generator(clang::CompilerInstance& compiler,
                                                            llvm::LLVMContext& context) {
  // Releases before 22 return a raw pointer.
  return std::unique_ptr<clang::CodeGenerator>(clang::CreateLLVMCodeGen(
      compiler.getDiagnostics(), "program", &compiler.getVirtualFileSystem(), compiler.getHeaderSearchOpts(),
      compiler.getPreprocessorOpts(), compiler.getCodeGenOpts(), context));
}

bool is_kernel(const clang::FunctionDecl& function) {
#if LLVM_VERSION_MAJOR >= 22
  return function.hasAttr<clang::DeviceKernelAttr>();
#else
  return function.hasAttr<clang::OpenCLKernelAttr>();
#endif
}

}  // namespace weft

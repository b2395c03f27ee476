// Wrappers for the Clang APIs that differ between the releases that Weft builds with.
#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include <memory>
#include <string>
#include <vector>

namespace clang {
class CodeGenerator;
class CompilerInstance;
class FunctionDecl;
}  // namespace clang

namespace llvm {
class LLVMContext;
}

namespace weft {

/// Creates a Clang instance from `-cc1` arguments. It reads `files`, and writes its diagnostics to `log`.
std::unique_ptr<clang::CompilerInstance> create_compiler(
    const std::vector<std::string>& arguments, const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>& files,
    llvm::raw_ostream& log);

std::unique_ptr<clang::CodeGenerator> create_code_generator(clang::CompilerInstance& compiler,
                                                            llvm::LLVMContext& context);

bool is_kernel(const clang::FunctionDecl& function);

}  // namespace weft

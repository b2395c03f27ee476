// The set-up calls of Clang and LLVM that differ between the releases that Weft builds on.
#pragma once

#include <llvm/ADT/IntrusiveRefCntPtr.h>

#include <memory>
#include <string>
#include <vector>

namespace clang {
class CodeGenerator;
class CompilerInstance;
}  // namespace clang

namespace llvm {
class LLVMContext;
class Module;
class TargetMachine;
class Triple;
class raw_ostream;  // NOLINT(readability-identifier-naming)
namespace vfs {
class FileSystem;
}
}  // namespace llvm

namespace weft {

/// A front end with these `-cc1` arguments, which reads `files` and writes its diagnostics to `log`.
std::unique_ptr<clang::CompilerInstance> create_compiler(
    const std::vector<std::string>& arguments, const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>& files,
    llvm::raw_ostream& log);

std::unique_ptr<clang::CodeGenerator> create_code_generator(clang::CompilerInstance& compiler,
                                                            llvm::LLVMContext& context);

/// A back end for position-independent code. Null if none is registered for the triple.
std::unique_ptr<llvm::TargetMachine> create_target_machine(const llvm::Triple& triple, const std::string& cpu,
                                                           const std::string& features);

void set_triple(llvm::Module& module, const llvm::Triple& triple);

}  // namespace weft

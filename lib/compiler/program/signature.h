#pragma once

#include "protocol/signature.h"

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace weft {

/// A kernel's arguments, its attributes and what it uses, through any calls. Needs portable IR that does not
/// recurse, with the built-ins not yet linked.
KernelSignature describe_kernel(const llvm::Function& kernel);

/// The same for every kernel of an executable.
ProgramSignature describe_program(const llvm::Module& module);

}  // namespace weft

#pragma once

#include "protocol/signature.h"

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace weft {

/// Describes a kernel's arguments, its attributes and what it uses through any calls. Needs portable IR
/// without recursion, and with the built-ins not yet linked.
KernelSignature describe_kernel(const llvm::Function& kernel);

/// Describes every kernel of an executable.
ProgramSignature describe_program(const llvm::Module& module);

}  // namespace weft

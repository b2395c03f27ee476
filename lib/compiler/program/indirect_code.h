// Code that is not reached by direct calls: enqueued blocks, the constructors of C++ for OpenCL, and the
// targets of a computed `goto`.
#pragma once

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace weft {

/// Marks the constructors of program-scope objects, and keeps them in order. Destructors never run.
void mark_constructors(llvm::Module& module);
bool is_constructor(const llvm::Function& function);

/// Marks each block's kernel, and replaces its address with its number, counted from 1. The address of a
/// block's invoke function becomes null, since Clang calls that directly.
void number_blocks(llvm::Module& module);
bool is_block(const llvm::Function& function);

/// Replaces each label's address with a number, and each computed `goto` with a switch.
void number_labels(llvm::Module& module);

}  // namespace weft

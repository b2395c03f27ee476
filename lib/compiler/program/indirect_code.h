// Code that no kernel calls: blocks that a device enqueues, and the constructors of C++ for OpenCL.
#pragma once

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace weft {

/// Marks the functions that construct program-scope objects, in their order. Nothing destroys those objects.
void mark_constructors(llvm::Module& module);
bool is_constructor(const llvm::Function& function);

/// Marks each kernel whose address is taken, and puts its place among those, counted from 1, for the address.
/// The address of a block's plain function becomes null, since Clang calls that directly.
void number_blocks(llvm::Module& module);
bool is_block(const llvm::Function& function);

/// Makes the address of each label a number, and each computed `goto` a switch.
void number_labels(llvm::Module& module);

}  // namespace weft

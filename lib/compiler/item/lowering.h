// Lowerings of the whole portable module. They come before any optimisation, and before link_builtins.
#pragma once

#include <cstdint>
#include <string>

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace weft {

struct ProgramSignature;

/// Turns each call to printf into code that appends a record to __weft_printf_buffer(), as
/// protocol/printf.h lays it out.
void lower_printf(llvm::Module& module);

/// Moves the variables of the global address space into the block at __weft_program_variables(), and defines
/// the kernel `variable_initializer_kernel` if there are any.
void lower_program_variables(llvm::Module& module);

/// Fills in the size and the alignment of that block.
void describe_program_variables(const llvm::Module& module, ProgramSignature& signature);

/// Turns the maths intrinsics that a back end would leave to the C library into calls of OpenCL's built-ins.
/// They come from Clang's `__builtin_sinf` and the like.
void lower_maths_intrinsics(llvm::Module& module);

/// Whether that lowers calls of the function.
bool is_maths_intrinsic(const llvm::Function& function);

/// Does all the lowerings, and returns a kernel. Throws ProgramError if there is none of that name.
llvm::Function& lower_for_kernel(llvm::Module& module, const std::string& name);

}  // namespace weft

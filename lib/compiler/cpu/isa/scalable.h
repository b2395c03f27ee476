// What SVE and RISC-V need beyond LLVM's back ends.
#pragma once

#include <llvm/IR/Function.h>
#include <llvm/Pass.h>

namespace weft {

/// Cuts masked loads and stores into pieces of 128 bits. With SVE registers of that length, LLVM would handle
/// any longer one lane by lane.
void split_masked_accesses(llvm::Function& function);

/// Gives each shuffle that takes scattered elements from a longer vector a result of that length, and then
/// takes its start. LLVM would build the result from single elements, and with SVE registers of over 128 bits
/// it then selects NEON's table lookups for them, and aborts.
void lengthen_shuffles(llvm::Function& function);

/// Hides the operand of each vector extension from the code generator, unless it is a load. With SVE
/// registers of over 128 bits, LLVM would merge the extension with an earlier narrowing as if both were
/// NEON's, and abort.
///
///     zext(trunc(x))   =>   zext(fence(trunc(x)))
void fence_extensions(llvm::Function& function);

/// Reads the timer in place of the cycle counter, which Linux forbids to programs on RISC-V.
void read_timer_for_cycles(llvm::Function& function);

/// Returns a machine pass that adds the size of each function's scalable stack slots to `total`. LLVM leaves
/// them out of the frame's size.
llvm::Pass* create_scalable_frame_counter(uint32_t vscale, uint64_t& total);

}  // namespace weft

// The passes for NVIDIA's GPUs, in the order in which gpu/pipeline.cpp runs them.
// tests/compiler/gpu_*.ll has tests of those whose mistakes a running kernel might not show.
#pragma once

#include <llvm/IR/Module.h>

#include "protocol/native_code.h"
#include "protocol/signature.h"

namespace weft {

class Optimizer;

/// Answers calls to maths built-ins with the GPU's own instructions, where those are within OpenCL's bounds
/// under the program's build options. Must come before link_builtins.
void use_hardware_maths(llvm::Module& module);

/// Moves a module from SPIR's address spaces to NVPTX's, and returns what becomes of `item`.
///
///     constant   =>   global, with invariant loads          generic   =>   0
///
/// A null pointer stays null when it is cast. Needs every call inlined.
llvm::Function& renumber_address_spaces(llvm::Function& item);

/// Expresses global ids, sub-group ids and the spaces of pointers in the terms that a GPU has. Small ids are
/// computed in 32 bits. Must come before specialize_queries.
void expand_gpu_queries(llvm::Function& item, const Specialization& specialization);

/// Makes the queries that the GPU answers reads of its registers, and barriers, ballots and shuffles its
/// instructions. That leaves the queries that the launch record answers.
void lower_gpu_primitives(llvm::Function& item);

/// Says how many copies each innermost loop's body should get, unless its author has. A thread's instructions
/// start in order, so only unrolling lets one round's loads overlap with another's arithmetic.
void choose_gpu_unrolling(llvm::Function& item, Optimizer& optimizer);

/// Places `local` variables in dynamic shared memory. Local arguments are still addresses, which
/// build_gpu_entry takes from the returned variable.
llvm::GlobalVariable& place_in_shared_memory(llvm::Function& item);

/// Marks the loads from disjoint arguments that the kernel never writes as invariant. They can then move
/// across stores and barriers, and use the read-only cache.
void mark_read_only_loads(llvm::Function& item);

/// Leaves only relaxed atomics, volatile accesses and PTX's own fences, which every release of LLVM can emit.
void lower_gpu_atomics(llvm::Function& item, unsigned architecture);

/// Uses the quicker division of floats wherever an error of 2.5 ulp is allowed.
void lower_gpu_division(llvm::Function& item);

/// Replaces the function with a kernel as target/nvptx.h describes it.
llvm::Function& build_gpu_entry(llvm::Function& item, const KernelSignature& signature,
                                llvm::GlobalVariable& shared_memory);

}  // namespace weft

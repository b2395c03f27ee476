// The passes for NVIDIA's GPUs, in the order in which nvptx/pipeline.cpp runs them. tests/compiler/nvptx/
// tests those whose mistakes a running kernel might not show.
#pragma once

#include <llvm/IR/Module.h>

#include "compiler/ir/address_spaces.h"
#include "protocol/signature.h"

namespace weft {

/// NVPTX's generic address space, which also holds private variables. NVPTX numbers the global and local
/// spaces as SPIR does.
inline constexpr unsigned nvptx_generic_space = 0;

/// Gives the program's inline assembly PTX's constraints, and passes it pointers as integers of the width
/// that it asks for. Must run before any other pass emits assembly.
void adapt_inline_ptx(llvm::Function& function);

/// Replaces calls to maths built-ins with PTX's approximate instructions, where those meet OpenCL's accuracy
/// under the program's build options. Must run before link_builtins.
void use_hardware_maths(llvm::Module& module);

/// Replaces the primitives `is_local` and `is_private` with `isspacep`. Must run before specialize_queries.
void lower_address_space_tests(llvm::Function& item);

/// Replaces id queries with reads of special registers, and barriers, ballots and shuffles with PTX
/// instructions. Only the queries that the launch record answers remain.
void lower_nvptx_primitives(llvm::Function& item);

/// Replaces the `filter` primitives with `tex`. Returns the arguments whose textures they may read.
std::vector<uint32_t> lower_texture_reads(llvm::Function& item, const KernelSignature& signature);

/// Places `local` variables in dynamic shared memory, and returns the variable for that memory.
llvm::GlobalVariable& place_in_shared_memory(llvm::Function& item);

/// Rewrites atomics as relaxed atomics, volatile accesses and PTX fences, which every release of LLVM can
/// emit.
void lower_nvptx_atomics(llvm::Function& item, unsigned architecture);

/// Uses PTX's faster float division wherever an error of 2.5 ulp is allowed.
void lower_nvptx_division(llvm::Function& item);

/// Extracts with one `prmt` each byte of a word that indexes a table, as in most ciphers and checksums. LLVM
/// would merge the index's scaling into its shift and its mask, and the lookup would wait for three
/// instructions in place of two. Must run after the last InstCombine. Returns true if it found any.
///
///     table[x >> 16 & 255]   =>   table[prmt(x, 0, 0x4442)]
bool extract_index_bytes(llvm::Function& item);

/// Replaces the function with a kernel that has the parameters described in target/nvptx.h.
llvm::Function& build_nvptx_entry(llvm::Function& item, const KernelSignature& signature,
                                  llvm::GlobalVariable& shared_memory);

/// Copies the source of each store that is narrower than its register to a new register first. If a
/// floating-point instruction wrote that register, ptxas would otherwise convert its value, and not truncate
/// its bits.
///
///     mul.f32 %r1, ...; st.b16 [a], %r1;   =>   ... { .reg .b32 t; mov.b32 t, %r1; st.b16 [a], t; }
Bytes protect_narrow_stores(ByteView ptx);

}  // namespace weft

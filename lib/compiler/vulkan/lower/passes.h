// The passes that bring a kernel down to what SPIR-V for Vulkan can express, in the order in which
// vulkan/pipeline.cpp runs them. Tests: tests/compiler/vulkan/.
#pragma once

#include <llvm/IR/Module.h>

#include "compiler/ir/optimizer.h"
#include "protocol/signature.h"
#include "protocol/vulkan_shader.h"
#include "target/vulkan.h"

namespace weft::vulkan {

/// Replaces calls to maths built-ins with GLSL's functions, where Vulkan's bounds for those meet OpenCL's
/// under the program's build options. Must run before link_builtins.
void use_glsl_maths(llvm::Module& module);

/// For a GPU that may flush float subnormals. Flushes the arguments of the built-ins that could otherwise
/// take one for zero, and yet return it. Must run after use_glsl_maths and before link_builtins.
void flush_maths_arguments(llvm::Module& module, const Traits& traits);

/// Replaces the primitives `is_local` and `is_private` with tests of the pointer's tag. Must run before
/// specialize_queries.
void test_tags(llvm::Function& item);

/// True if the function depends on which work-items share a sub-group: it calls a sub-group primitive, or may
/// pass data through volatile local memory.
bool observes_sub_groups(llvm::Function& item);

/// Makes the invocations beyond the local size return at once. See Shader::has_spare_invocations. Needs a
/// kernel without collectives.
void dismiss_spare_invocations(llvm::Function& item);

/// Replaces id queries with Vulkan's built-in variables, as the shader's flags say.
void lower_id_queries(llvm::Function& item, const Shader& shader, uint32_t sub_group_size);

inline constexpr uint32_t warp_size = 32;

/// True if the kernel relies on lock-step across more work-items than a sub-group has. Also true for a
/// barrier that some iterations of a divergent loop skip, if Traits::flattens_branches would run it
/// regardless. `group_items` is zero if it is unknown.
bool must_emulate_lockstep(llvm::Function& item, const Traits& traits, uint64_t group_items);

/// What emulate_lockstep takes from the start of the group's scratch memory.
inline constexpr uint32_t lockstep_scratch_bytes = 512;

/// Runs each *warp* of 32 consecutive work-items in lock-step, whatever the sub-groups' size. The kernel is
/// cut at its *stops*: its collectives, and its accesses to local memory that are volatile or that a fence
/// may order. The pieces become the cases of one loop, with the only barrier. In each round, those work-items
/// of a warp go on that are at its earliest stop, as on a GPU with one program counter for each warp.
///
///     a;                 do { barrier(); if (my turn) switch (at) {
///     s[t] = x;    =>      0: a; at = 1;
///     b;                   1: s[t] = x; b; at = end; } }
void emulate_lockstep(llvm::Function& item, Optimizer& optimizer);

/// Replaces barriers, ballots and shuffles with SPIR-V's. Volatile stores to local memory get fences, since
/// code that counts on lock-step needs them to stay in order with the loads of other addresses.
void lower_collectives(llvm::Function& item, const Traits& traits);

/// Replaces the function with one whose only parameter points to the shader's inputs. Local variables get
/// places in one array, and constant variables move to Shader::constants.
llvm::Function& build_entry(llvm::Function& item, const KernelSignature& signature,
                            uint64_t group_scratch_bytes, Shader& shader);

/// Replaces memcpy, memmove and memset with loads and stores.
void expand_memory_intrinsics(llvm::Function& entry);

/// Replaces loads from the inputs with `input_word` operations, and other uses of the parameter with the
/// address of their copy.
void read_inputs_by_word(llvm::Function& entry);

/// Makes push constants of the input words that are left, as far as they fit. The others are loaded from the
/// copy.
void assign_push_constants(llvm::Function& entry, Shader& shader);

/// Calls the functions of kernel/emulation for what Vulkan does not round as OpenCL requires: division,
/// square roots, and without Traits::halves all arithmetic on halves. The caller links and inlines them. Also
/// fuses the multiplications and additions whose flags allow it.
void emulate_arithmetic(llvm::Function& entry, const Traits& traits);

/// Expands the divisions of integers of over 64 bits, such as `long long`, and their conversions to and from
/// floating point.
void expand_wide_arithmetic(llvm::Function& entry);

/// Replaces LLVM's intrinsics and the estimates with native operations and plain instructions.
void expand_intrinsics(llvm::Function& entry);

/// Replaces each access through a generic pointer with a branch on the pointer's tag, and an access in each
/// space that the function casts from.
void resolve_generic_accesses(llvm::Function& entry);

/// Leaves only atomic operations on integers that SPIR-V has, and additions of floats with
/// Traits::float_atomics. The others become loops, or in private memory plain accesses.
void expand_atomics(llvm::Function& entry, const Traits& traits);

/// Replaces vectors, aggregates and integers of over 64 bits with scalars. Loads and stores are cut into the
/// pieces that their space allows: integers, and vectors of up to four words. The only other instructions
/// left on vectors and aggregates take those pieces, ballots and the results of `cmpxchg` apart, or build the
/// pieces.
void split_values(llvm::Function& entry, const Traits& traits);

/// Rewrites `x * C` as `x * (C + 1) - x` where it may wrap. Mesa 26 takes such a product to be at most the
/// largest multiple of C that fits, and folds comparisons by that. Returns true if it changed anything.
bool disguise_wrapping_products(llvm::Function& entry);

/// The variables that hold local and private memory.
struct Memory {
  struct Array {
    unsigned space;
    llvm::Type* element;
    uint64_t count = 0;  ///< Zero in local memory, where every array spans all of it.
  };

  std::vector<Array> arrays;
  uint64_t private_bytes = 0;
};

/// Replaces every pointer with an integer, as addresses.h describes. The address of each access is then an
/// `address` or `element` operation.
Memory lower_pointers(llvm::Function& entry, const Traits& traits);

/// Gives each access its own copy of that operation, just before it, since SPIR-V has no phi for such
/// pointers.
void keep_pointers_at_accesses(llvm::Function& entry);

}  // namespace weft::vulkan

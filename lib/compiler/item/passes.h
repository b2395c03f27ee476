// The passes on one work-item's function that do not depend on the target. Each is in a file of its name,
// with tests in tests/compiler/item/.
#pragma once

#include <llvm/IR/Module.h>

#include "compiler/backend.h"
#include "compiler/ir/optimizer.h"
#include "protocol/native_code.h"

namespace weft {

// The passes of the first stage, in the order in which work_item.cpp runs them.

/// Adds a function for one work-item, which calls `kernel`, and deletes everything that it does not reach.
///
/// The new function's parameters have plain types: a pointer for an image or a struct, and flags for a
/// sampler. Known arguments become constants, and disjoint arguments get `disjoint_attribute`.
llvm::Function& isolate_kernel(llvm::Function& kernel, const Specialization& specialization);

/// Replaces each call to printf with code that appends a record to __weft_printf_buffer(). With
/// `keeps_calls`, that code is in one RARE function for each list of types.
void lower_printf(llvm::Module& module, const BackendTraits& backend);

/// Gives every integer division a divisor that cannot trap, since OpenCL allows `x / 0` and `INT_MIN / -1`.
///
///     x / y   =>   (y == -1 ? -x : x) / (y == 0 || y == -1 ? 1 : y)
///
/// A uniform divisor stays uniform. Must run before any optimisation, which would treat such a division as
/// unreachable.
void guard_divisions(llvm::Function& function);

/// Freezes each conversion from floating point to an integer. For an operand out of range, OpenCL gives an
/// unspecified value of the type but LLVM gives poison, so a back end could use `(uchar)300.0f` as an index
/// without truncating it. Must run before any optimisation.
void freeze_conversions(llvm::Function& function);

/// Inlines every call except those to the library's RARE functions and to subroutines, and deletes the
/// functions left unused.
///
/// Callers are inlined before their callees, so that constants (traits, the sub-group size, image formats,
/// samplers) prune each callee as it is cloned. Images, samplers and events become pointers.
void inline_calls(llvm::Function& item, const BackendTraits& backend, uint32_t sub_group_size,
                  Optimizer& optimizer);

/// Moves the scopes and fence flags that the built-in library passes to its primitives into the form that
/// ir/memory_scopes.h describes. Needs every call inlined.
void record_scopes(llvm::Function& item);

/// Replaces the queries that the specialisation fixes with constants, and gives the others value ranges.
///
///     get_global_id(0)   =>   group_id * 64 + local_id, below 2^30
///
/// The ranges let the casts in `int i = get_global_id(0)` fold away. The pass also applies the
/// specialisation's `lane_dimension`, `merged_size` and `padded`. With a sub-group size of 1, ballots and
/// shuffles become their operands. Needs every call inlined.
void specialize_queries(llvm::Function& item, const Specialization& specialization);

// The passes that a back end runs later, at a point of its choosing.

/// Runs LLVM's scalar optimisations, and unrolls loops as hint_unrolling advises.
void simplify_item(llvm::Function& item, Optimizer& optimizer);

/// Adds unrolling hints. A loop that indexes a small private array is to be unrolled fully, so that the array
/// can live in registers. With `keeps_barrier_loops`, a loop with a barrier is not to be unrolled: on a CPU,
/// each copy would add a region. In a function with hundreds of loops, only loops that index such an array
/// may be unrolled.
void hint_unrolling(llvm::Function& item, Optimizer& optimizer, bool keeps_barrier_loops = true);

/// Replaces `local` variables with offsets into the work-group's local memory. Throws ProgramError if one
/// needs a stricter alignment than `alignment`.
///
/// Afterwards all local memory, local arguments included, counts as one object, so a vector access may extend
/// past a variable.
void place_local_variables(llvm::Function& item, uint64_t alignment);

}  // namespace weft

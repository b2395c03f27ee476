#pragma once

#include "compiler/cpu/analysis/divergence.h"

namespace weft {

/// A strided load is made as one vector load and shuffles if that reads at most this many times the bytes
/// that it needs. Beyond that, a load for each lane is cheaper.
inline constexpr unsigned max_load_sparsity = 4;

/// True for a simple load or store of a number, in global, constant or local memory, that widening would turn
/// into a gather or a scatter.
bool is_scattered_scalar(llvm::Instruction& instruction, const Divergence& divergence);

}  // namespace weft

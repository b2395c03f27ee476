// Wrappers for the LLVM APIs that differ between the releases that Weft builds with. Those of Clang are in
// frontend/opencl_c/clang_compat.h.
#pragma once

#include <llvm/ADT/APInt.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Config/llvm-config.h>

#include <memory>
#include <string>

namespace llvm {
class Function;
class Instruction;
class Module;
class SCEV;
class ScalarEvolution;
class TargetMachine;
class Triple;
class Value;
}  // namespace llvm

namespace weft {

/// Creates a target machine for position-independent code. Returns null if the triple's target is not
/// registered.
std::unique_ptr<llvm::TargetMachine> create_target_machine(const llvm::Triple& triple, const std::string& cpu,
                                                           const std::string& features);

/// Sets one of the NVPTX back end's limits for a kernel: "maxntid" or "maxnreg".
void set_ptx_limit(llvm::Function& kernel, llvm::StringRef name, unsigned value);

/// Sets an option that LLVM exposes only on its command line. Does nothing if this release lacks the option.
void set_llvm_switch(llvm::StringRef name, llvm::StringRef value);

void set_triple(llvm::Module& module, const llvm::Triple& triple);
/// Sets the triple and the data layout that Clang gives portable IR.
void set_spir_target(llvm::Module& module, unsigned address_bits);

/// True if an intrinsic's argument stays scalar when the intrinsic is vectorised.
bool is_scalar_in_vector_form(unsigned intrinsic, unsigned argument);

/// Emits the code for a SCEV expression before `place`.
llvm::Value* expand_before(llvm::Instruction& place, const llvm::SCEV* value,
                           llvm::ScalarEvolution& evolution);

/// The indices and their scales that GEPOperator::collectOffset finds.
using OffsetTerms =
    std::conditional_t<LLVM_VERSION_MAJOR >= 22, llvm::SmallMapVector<llvm::Value*, llvm::APInt, 4>,
                       llvm::MapVector<llvm::Value*, llvm::APInt>>;

}  // namespace weft

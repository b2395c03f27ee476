// The instruction sets that Weft compiles for, and the levels of each. Detection, the compiler, the `weft`
// tool and the tests all read these tables.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace weft {

enum class Isa : uint8_t { x86, x86_64, armv7, aarch64, nvptx, vulkan, riscv64 };

/// Reciprocal throughputs, in cycles, for the planner. The defaults were fitted to x86-64 processors.
struct Throughputs {
  double scalar_operation = 0.3;
  double scalar_access = 0.5;
  double vector_operation = 0.5;  ///< On one register.
  double gathered_lane = 1.5;
  double scattered_lane = 2.5;
  double extracted_lane = 1;
};

/// What the vectoriser must know of a processor.
struct VectorUnit {
  bool exists = true;
  /// The processor chooses the registers' length, which a Target then records. `bits` is otherwise the least.
  bool is_scalable = false;
  unsigned bits = 128;
  unsigned registers = 16;
  bool mask_registers = false;    ///< Comparisons give one bit for each lane, in registers of their own.
  bool masked_memory = false;     ///< Masked loads and stores of 32-bit and 64-bit elements.
  bool masked_bytes = false;      ///< The same for 8-bit and 16-bit elements.
  bool gathers = false;           ///< Of 32-bit and 64-bit elements.
  bool scatters = false;          ///< Of 32-bit and 64-bit elements.
  bool streaming_stores = false;  ///< Stores that bypass the caches.
  bool long_arithmetic = false;   ///< Multiplies 64-bit integers, and converts them to and from doubles.
  Throughputs cycles = {};
};

/// The floating-point instructions that let the built-in functions take a shorter way.
struct FloatUnit {
  bool fma = false;
  bool rounding = false;        ///< Rounds to an integral value in one instruction.
  bool fine_estimates = false;  ///< Its reciprocal and reciprocal square root estimates have 14 bits.
  bool denormals = true;        ///< Vector instructions keep single-precision denormals.
};

/// A processor feature, by LLVM's name for it.
struct IsaFeature {
  enum class Role : uint8_t {
    required,  ///< A processor has the level only if it has this.
    usual,     ///< Used where present. Code that is compiled ahead of time for the level assumes it.
    extra,     ///< Used where present. It changes no result, so code without it suits a processor with it.
  };

  std::string_view name;
  Role role = Role::required;
};

/// A generation of an instruction set. It includes the features of the levels before it.
struct IsaLevel {
  std::string_view name;  ///< As WEFT_MAX_ISA takes it.
  std::span<const IsaFeature> features;
  VectorUnit vectors;
  FloatUnit floats;
};

struct InstructionSet {
  std::string_view architecture;  ///< The first part of a target triple.
  std::string_view environment;   ///< The rest of the triple. For a CPU, that on Linux.
  std::string_view llvm_target;   ///< The name of LLVM's back end, if Weft uses one.
  std::string_view baseline_cpu;  ///< LLVM's processor to which a target's features are added.
  uint32_t address_bits = 64;
  unsigned max_vector_registers = 32;  ///< Caps the number that a level has.
  /// From the oldest. Empty for a GPU, whose hardware puts work-items on lanes without the vectoriser.
  std::span<const IsaLevel> levels = {};

  bool is_vectorized() const { return !levels.empty(); }
};

const InstructionSet& instruction_set(Isa isa);

// From llvm-mca's models, for runs of independent additions, loads and stores, and moves of single lanes. The
// N1 stands for processors without SVE, the V2 for those with 128 bits of it, and the V1 for those with more.
inline constexpr Throughputs neoverse_n1{0.33, 0.75, 0.5, 1.5, 1, 1};
inline constexpr Throughputs neoverse_v1{0.13, 0.33, 0.5, 0.5, 0.5, 1};
inline constexpr Throughputs neoverse_v2{0.17, 0.33, 0.25, 1, 2, 1};

}  // namespace weft

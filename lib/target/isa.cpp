#include "target/isa.h"

#include <stdexcept>

namespace weft {
namespace {

using enum IsaFeature::Role;

constexpr IsaFeature sse2[] = {{"sse2"}};
constexpr IsaFeature sse4[] = {{"ssse3"}, {"sse4.1"}, {"sse4.2"}, {"popcnt"}};
constexpr IsaFeature avx[] = {{"avx"}};
constexpr IsaFeature avx2[] = {{"avx2"},        {"fma"},          {"f16c"},        {"bmi", usual},
                               {"bmi2", usual}, {"lzcnt", usual}, {"movbe", usual}};
constexpr IsaFeature avx512[] = {
    {"avx512f"},  {"avx512dq"},          {"avx512cd"},           {"avx512bw"},
    {"avx512vl"}, {"avx512vbmi", extra}, {"avx512vbmi2", extra}, {"avx512vpopcntdq", extra}};

constexpr IsaLevel x86_levels[] = {
    {.name = "sse2", .features = sse2},
    {.name = "sse4", .features = sse4, .floats = {.rounding = true}},
    {.name = "avx",
     .features = avx,
     .vectors = {.bits = 256, .masked_memory = true, .streaming_stores = true},
     .floats = {.rounding = true}},
    {.name = "avx2",
     .features = avx2,
     .vectors = {.bits = 256, .masked_memory = true, .gathers = true, .streaming_stores = true},
     .floats = {.fma = true, .rounding = true}},
    {.name = "avx512",
     .features = avx512,
     .vectors = {.bits = 512,
                 .registers = 32,
                 .mask_registers = true,
                 .masked_memory = true,
                 .masked_bytes = true,
                 .gathers = true,
                 .scatters = true,
                 .streaming_stores = true,
                 .long_arithmetic = true,
                 .cycles = {.vector_operation =
                                0.8}},  // Cores have fewer execution units for 512-bit vectors.
     .floats = {.fma = true, .rounding = true, .fine_estimates = true}},
};

constexpr IsaFeature neon[] = {{"neon"}};
constexpr IsaFeature neon_vfp4[] = {{"vfp4"}, {"hwdiv-arm", extra}};

/// NEON flushes denormals. No level promises them, so that the answer is the same on every ARMv7 processor.
constexpr IsaLevel armv7_levels[] = {
    {.name = "vfp3", .floats = {.denormals = false}},
    {.name = "neon", .features = neon, .floats = {.denormals = false}},
    {.name = "neon-vfp4", .features = neon_vfp4, .floats = {.fma = true, .denormals = false}},
};

constexpr IsaFeature advanced_simd[] = {{"neon"}, {"lse", extra}, {"fullfp16", extra}};
constexpr IsaFeature sve[] = {{"sve"}, {"sve2", extra}};

constexpr VectorUnit scalable_vectors{.is_scalable = true,
                                      .registers = 32,
                                      .mask_registers = true,
                                      .masked_memory = true,
                                      .masked_bytes = true,
                                      .gathers = true,
                                      .scatters = true,
                                      .long_arithmetic = true};

/// LLVM keeps the comparisons of fixed-length vectors in vector registers, not in SVE's predicates.
constexpr VectorUnit sve_vectors = [] {
  VectorUnit unit = scalable_vectors;
  unit.mask_registers = false;
  unit.cycles = neoverse_v1;
  return unit;
}();

constexpr IsaLevel aarch64_levels[] = {
    {.name = "simd",
     .features = advanced_simd,
     .vectors = {.registers = 32, .cycles = neoverse_n1},
     .floats = {.fma = true, .rounding = true}},
    {.name = "sve", .features = sve, .vectors = sve_vectors, .floats = {.fma = true, .rounding = true}},
};

constexpr IsaFeature rv64gc[] = {{"m"}, {"a"}, {"f"}, {"d"}, {"c"}, {"zba", extra}, {"zbb", extra}};
constexpr IsaFeature rvv[] = {{"v"}};

constexpr IsaLevel riscv64_levels[] = {
    {.name = "rv64gc",
     .features = rv64gc,
     .vectors = {.exists = false},
     .floats = {.fma = true, .rounding = true}},
    {.name = "rvv", .features = rvv, .vectors = scalable_vectors, .floats = {.fma = true, .rounding = true}},
};

constexpr InstructionSet x86_set{"i686", "linux-gnu", "X86", "pentium4", 32, 8, x86_levels};
constexpr InstructionSet x86_64_set{"x86_64", "linux-gnu", "X86", "x86-64", 64, 32, x86_levels};
constexpr InstructionSet armv7_set{"armv7", "linux-gnueabihf", "ARM", "generic", 32, 16, armv7_levels};
constexpr InstructionSet aarch64_set{"aarch64", "linux-gnu", "AArch64", "generic", 64, 32, aarch64_levels};
constexpr InstructionSet riscv64_set{"riscv64", "linux-gnu", "RISCV", "generic-rv64", 64, 32, riscv64_levels};
constexpr InstructionSet nvptx_set{"nvptx64", "nvidia-cuda", "NVPTX"};
constexpr InstructionSet vulkan_set{"spirv", "unknown-vulkan"};

}  // namespace

const InstructionSet& instruction_set(Isa isa) {
  switch (isa) {
    case Isa::x86: return x86_set;
    case Isa::x86_64: return x86_64_set;
    case Isa::armv7: return armv7_set;
    case Isa::aarch64: return aarch64_set;
    case Isa::riscv64: return riscv64_set;
    case Isa::nvptx: return nvptx_set;
    case Isa::vulkan: return vulkan_set;
  }
  throw std::invalid_argument("the target has an unknown instruction set");
}

}  // namespace weft

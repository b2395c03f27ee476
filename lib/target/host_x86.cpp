// Asks CPUID directly. Debian's cpu_features does not know LZCNT, and has no build for MinGW.
#include <cpuid.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <map>

#include "support/system.h"
#include "target/host.h"

namespace weft {
namespace {

enum Register : uint8_t { eax, ebx, ecx, edx };
using Registers = std::array<unsigned, 4>;

/// Zeros for a leaf that the processor lacks.
Registers cpuid(unsigned leaf) {
  Registers registers{};
  __get_cpuid_count(leaf, 0, &registers[eax], &registers[ebx], &registers[ecx], &registers[edx]);
  return registers;
}

// The bits of XCR0 that say that the operating system saves these registers.
constexpr unsigned ymm_state = 0x06;
constexpr unsigned zmm_state = 0xe6;

struct CpuidBit {
  const char* feature;
  unsigned leaf;
  Register where;
  unsigned mask;
  unsigned saved_state = 0;
};

constexpr CpuidBit cpuid_bits[] = {
    {"sse2", 1, edx, bit_SSE2},
    {"ssse3", 1, ecx, bit_SSSE3},
    {"sse4.1", 1, ecx, bit_SSE4_1},
    {"sse4.2", 1, ecx, bit_SSE4_2},
    {"popcnt", 1, ecx, bit_POPCNT},
    {"movbe", 1, ecx, bit_MOVBE},
    {"bmi", 7, ebx, bit_BMI},
    {"bmi2", 7, ebx, bit_BMI2},
    {"lzcnt", 0x80000001, ecx, bit_LZCNT},
    {"avx", 1, ecx, bit_AVX, ymm_state},
    {"fma", 1, ecx, bit_FMA, ymm_state},
    {"f16c", 1, ecx, bit_F16C, ymm_state},
    {"avx2", 7, ebx, bit_AVX2, ymm_state},
    {"avx512f", 7, ebx, bit_AVX512F, zmm_state},
    {"avx512dq", 7, ebx, bit_AVX512DQ, zmm_state},
    {"avx512cd", 7, ebx, bit_AVX512CD, zmm_state},
    {"avx512bw", 7, ebx, bit_AVX512BW, zmm_state},
    {"avx512vl", 7, ebx, bit_AVX512VL, zmm_state},
    {"avx512vbmi", 7, ecx, bit_AVX512VBMI, zmm_state},
    {"avx512vbmi2", 7, ecx, bit_AVX512VBMI2, zmm_state},
    {"avx512vpopcntdq", 7, ecx, bit_AVX512VPOPCNTDQ, zmm_state},
};

std::vector<std::string> supported_features() {
  // In a virtual machine each CPUID takes tens of microseconds, so each leaf is read once.
  std::map<unsigned, Registers> leaves;
  for (const CpuidBit& bit : cpuid_bits)
    if (!leaves.contains(bit.leaf)) leaves[bit.leaf] = cpuid(bit.leaf);
  unsigned saved_state = 0;
  if ((leaves[1][ecx] & bit_OSXSAVE) != 0) asm volatile("xgetbv" : "=a"(saved_state) : "c"(0) : "edx");

  std::vector<std::string> features;
  for (const auto& [feature, leaf, where, mask, needed_state] : cpuid_bits) {
    if ((leaves[leaf][where] & mask) != 0 && (saved_state & needed_state) == needed_state)
      features.emplace_back(feature);
  }
  return features;
}

/// The text that CPUID has packed into these words, without the spaces around it.
std::string unpack_text(const std::vector<unsigned>& words) {
  std::string text(words.size() * sizeof(unsigned), '\0');
  std::memcpy(text.data(), words.data(), text.size());
  text.resize(std::strlen(text.c_str()));
  text.erase(text.find_last_not_of(' ') + 1);
  return text.erase(0, text.find_first_not_of(' '));
}

}  // namespace

HostProcessor detect_processor() {
  std::vector<unsigned> brand;
  for (const unsigned leaf : {0x80000002, 0x80000003, 0x80000004})
    std::ranges::copy(cpuid(leaf), std::back_inserter(brand));
  const Registers maker = cpuid(0);
  const std::string vendor = unpack_text({maker[ebx], maker[edx], maker[ecx]});
  return {.name = unpack_text(brand),
          .vendor_id = vendor == "GenuineIntel"   ? vendor_ids::intel
                       : vendor == "AuthenticAMD" ? vendor_ids::amd
                                                  : 0,
          .target = {host_isa, is_windows ? Os::windows : Os::gnu_linux, supported_features()}};
}

uint32_t scalable_vector_bits() { return 0; }

}  // namespace weft

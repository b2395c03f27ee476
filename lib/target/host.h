// Detects the processor that this process runs on.
#pragma once

#include "target/target.h"

namespace weft {

#if defined(__aarch64__)
inline constexpr Isa host_isa = Isa::aarch64;
#elif defined(__arm__)
inline constexpr Isa host_isa = Isa::armv7;
#elif defined(__riscv)
inline constexpr Isa host_isa = Isa::riscv64;
#elif defined(__x86_64__)
inline constexpr Isa host_isa = Isa::x86_64;
#elif defined(__i386__)
inline constexpr Isa host_isa = Isa::x86;
#endif

/// PCI vendor ids, which CL_DEVICE_VENDOR_ID reports.
namespace vendor_ids {
inline constexpr uint32_t amd = 0x1022;
inline constexpr uint32_t arm = 0x13b5;
inline constexpr uint32_t intel = 0x8086;
}  // namespace vendor_ids

struct HostProcessor {
  std::string name;
  uint32_t vendor_id = 0;  ///< Zero for another maker.
  /// Every feature in isa.cpp that the processor and the operating system support, whatever its level.
  Target target;
};

// Each instruction set has its own definitions of these two, in host_*.cpp.
HostProcessor detect_processor();
/// The length of this thread's scalable vector registers. Only for a processor that has them.
uint32_t scalable_vector_bits();

/// The processor with only the features of its newest complete level, or of the one that WEFT_MAX_ISA names
/// if that is older.
HostProcessor host_processor();

}  // namespace weft

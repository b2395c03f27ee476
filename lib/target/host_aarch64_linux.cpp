// Debian's build of Google's cpu_features prints a line if one of the hardware's capability words is zero.
#include <sys/auxv.h>

#include "target/host.h"

namespace weft {

HostProcessor detect_processor() {
  const unsigned long found = getauxval(AT_HWCAP);
  Target target{Isa::aarch64, Os::gnu_linux};
  if ((found & HWCAP_ASIMD) != 0) target.features.emplace_back("neon");
  if ((found & HWCAP_ATOMICS) != 0) target.features.emplace_back("lse");
  if ((found & HWCAP_ASIMDHP) != 0) target.features.emplace_back("fullfp16");
  if ((found & HWCAP_SVE) != 0) target.features.emplace_back("sve");
  if ((getauxval(AT_HWCAP2) & HWCAP2_SVE2) != 0) target.features.emplace_back("sve2");
  return {"AArch64 processor", vendor_ids::arm, target};
}

uint32_t scalable_vector_bits() {
  uint64_t bytes = 0;
  asm volatile(".arch_extension sve\n rdvl %0, #1" : "=r"(bytes));
  return 8 * bytes;
}

}  // namespace weft

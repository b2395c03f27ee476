// Debian's build of Google's cpu_features prints a line if one of the hardware's capability words is zero.
#include <sys/auxv.h>

#include "target/host.h"

namespace weft {

HostProcessor detect_processor() {
  const unsigned long found = getauxval(AT_HWCAP);
  Target target{Isa::armv7, Os::gnu_linux};
  if ((found & HWCAP_ARM_NEON) != 0) target.features.emplace_back("neon");
  if ((found & HWCAP_ARM_VFPv4) != 0) target.features.emplace_back("vfp4");
  if ((found & HWCAP_ARM_IDIVA) != 0) target.features.emplace_back("hwdiv-arm");
  return {"ARMv7 processor", vendor_ids::arm, target};
}

uint32_t scalable_vector_bits() { return 0; }

}  // namespace weft

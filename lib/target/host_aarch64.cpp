#include <cpuinfo_aarch64.h>

#include "target/host.h"

namespace weft {

HostProcessor detect_processor() {
  const cpu_features::Aarch64Features found = cpu_features::GetAarch64Info().features;
  Target target{Isa::aarch64, Os::gnu_linux};
  if (found.asimd != 0) target.features.emplace_back("neon");
  if (found.atomics != 0) target.features.emplace_back("lse");
  if (found.asimdhp != 0) target.features.emplace_back("fullfp16");
  return {"AArch64 processor", vendor_ids::arm, target};
}

}  // namespace weft

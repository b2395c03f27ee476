#include <cpuinfo_arm.h>

#include "target/host.h"

namespace weft {

HostProcessor detect_processor() {
  const cpu_features::ArmFeatures found = cpu_features::GetArmInfo().features;
  Target target{Isa::armv7, Os::gnu_linux};
  if (found.neon != 0) target.features.emplace_back("neon");
  if (found.vfpv4 != 0) target.features.emplace_back("vfp4");
  if (found.idiva != 0) target.features.emplace_back("hwdiv-arm");
  return {"ARMv7 processor", vendor_ids::arm, target};
}

}  // namespace weft

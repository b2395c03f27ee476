#include "support/windows/win32.h"
#include "target/host.h"

namespace weft {

/// SVE is left out: the release's LLVM cannot write Windows's unwind data for a frame that holds its
/// registers.
HostProcessor detect_processor() {
  Target target{Isa::aarch64, Os::windows, {"neon"}};
  if (IsProcessorFeaturePresent(PF_ARM_V81_ATOMIC_INSTRUCTIONS_AVAILABLE))
    target.features.emplace_back("lse");
  return {"AArch64 processor", vendor_ids::arm, target};
}

uint32_t scalable_vector_bits() { return 0; }

}  // namespace weft

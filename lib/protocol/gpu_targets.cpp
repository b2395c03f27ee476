#include "protocol/gpu_targets.h"

#include "support/text.h"

namespace weft {
namespace {

struct Architecture {
  int capability;
  int cuda_release;
  int ptx_version;
};

/// The newest first. Later ones add nothing that OpenCL C can use.
constexpr Architecture architectures[] = {{90, 11080, 78}, {80, 11000, 70}, {75, 11000, 70},
                                          {70, 11000, 70}, {60, 11000, 70}, {50, 11000, 70}};

}  // namespace

std::optional<Target> gpu_target(int capability, int cuda_release) {
  for (const Architecture& known : architectures) {
    if (known.capability <= capability && known.cuda_release <= cuda_release)
      return Target{std::string(gpu_triple),
                    {concat("sm_", known.capability), concat("ptx", known.ptx_version)}};
  }
  return std::nullopt;
}

}  // namespace weft

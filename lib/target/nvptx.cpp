#include "target/nvptx.h"

#include "support/text.h"

namespace weft::nvptx {
namespace {

struct Architecture {
  int capability;
  int cuda_release;
  int ptx_version;
};

/// The newest first. Later architectures add nothing that OpenCL C can use.
constexpr Architecture architectures[] = {{90, 11080, 78}, {80, 11000, 70}, {75, 11000, 70},
                                          {70, 11000, 70}, {60, 11000, 70}, {50, 11000, 70}};

}  // namespace

std::optional<Target> target_for(int capability, int cuda_release) {
  for (const Architecture& known : architectures) {
    if (known.capability <= capability && known.cuda_release <= cuda_release)
      return Target{
          Isa::nvptx, Os::none, {concat("sm_", known.capability), concat("ptx", known.ptx_version)}};
  }
  return std::nullopt;
}

Target newest_target() {
  return target_for(architectures[0].capability, architectures[0].cuda_release).value();
}

}  // namespace weft::nvptx

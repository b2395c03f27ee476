#include "protocol/signature.h"

#include <algorithm>

#include "support/text.h"
#include "target/capabilities.h"

namespace weft {

uint32_t sub_group_size_on(const Capabilities& device, const KernelSignature& kernel) {
  return kernel.required_sub_group_size != 0 ? kernel.required_sub_group_size : device.sub_groups.usual;
}

std::optional<std::string> unmet_requirement(const ProgramSignature& program, const Capabilities& device) {
  for (const std::vector<KernelSignature>* kernels : {&program.kernels, &program.blocks}) {
    for (const KernelSignature& kernel : *kernels) {
      if (const char* missing = name_of_missing(kernel.features, device.features))
        return concat("the kernel '", kernel.name, "' needs ", missing,
                      ", which the device does not support");
      const uint32_t size = kernel.required_sub_group_size;
      if (size != 0 && std::ranges::count(device.sub_groups.offered, size) == 0) {
        return concat("the kernel '", kernel.name, "' requires sub-groups of ", size,
                      ", which the device does not support");
      }
    }
  }
  return std::nullopt;
}

}  // namespace weft

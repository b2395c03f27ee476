#include "cpu/cpu_device.h"

namespace weft {

std::vector<Ref<Device>> discover_devices() { return {make_cpu_device()}; }

}  // namespace weft

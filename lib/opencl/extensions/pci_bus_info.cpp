#include "opencl/extensions/extension.h"

namespace weft {

Extension pci_bus_info_extension() {
  return {.name = "cl_khr_pci_bus_info",
          .is_offered = if_device_has<Feature::pci_address>,
          .device_info = [](const Device& device, cl_device_info name, InfoReply reply) {
            return answer_if<cl_device_pci_bus_info_khr>(name == CL_DEVICE_PCI_BUS_INFO_KHR, reply,
                                                         device.properties().pci_address);
          }};
}

}  // namespace weft

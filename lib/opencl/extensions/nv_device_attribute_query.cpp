#include "opencl/extensions/extension.h"

namespace weft {
namespace {

bool nvidia_info(const Device& device, cl_device_info name, InfoReply reply) {
  const auto& answers = device.properties().vendor_answers;
  return answers.contains(name) && answer_if<cl_uint>(true, reply, answers.at(name));
}

}  // namespace

Extension nv_device_attribute_query_extension() {
  return {.name = "cl_nv_device_attribute_query",
          .is_offered = [](const Capabilities& device) { return device.has(Feature::nvidia_dialect); },
          .device_info = nvidia_info};
}

}  // namespace weft

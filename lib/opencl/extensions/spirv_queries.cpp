#include "opencl/extensions/extension.h"
#include "target/spirv.h"

namespace weft {
namespace {

bool spirv_info(const Device& device, cl_device_info name, InfoReply reply) {
  switch (name) {
    case cl::device_spirv_extended_instruction_sets: reply.list<const char*>(spirv_instruction_sets); break;
    case cl::device_spirv_extensions:
      reply.list<const char*>(spirv_extensions(device.capabilities().features));
      break;
    case cl::device_spirv_capabilities:
      reply.list<cl_uint>(spirv_capabilities(device.capabilities().features));
      break;
    default: return false;
  }
  return true;
}

}  // namespace

Extension spirv_queries_extension() { return {.name = "cl_khr_spirv_queries", .device_info = spirv_info}; }

}  // namespace weft

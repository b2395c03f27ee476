// The queries of cl_khr_command_buffer_multi_device. command_buffer.cpp records to several queues.
#include "opencl/extensions/extension.h"

namespace weft {
namespace {

cl::CommandBufferHandle CL_API_CALL remap_command_buffer(cl::CommandBufferHandle buffer, cl_bool, cl_uint,
                                                         const cl_command_queue*, cl_uint,
                                                         const cl::MutableCommandHandle*,
                                                         cl::MutableCommandHandle*, cl_int* status) {
  return guarded(
      status,
      [&]() -> cl::CommandBufferHandle {
        checked(buffer);
        fail(CL_INVALID_OPERATION, "the platform lacks CL_COMMAND_BUFFER_PLATFORM_REMAP_QUEUES_KHR");
      },
      "clRemapCommandBufferKHR");
}

}  // namespace

Extension multi_device_extension() {
  const auto platform_info = [](cl_platform_info name, InfoReply reply) {
    return answer_if<cl_bitfield>(name == cl::platform_command_buffer_capabilities, reply,
                                  cl::command_buffer_platform_universal_sync);
  };
  const auto device_info = [](const Device& device, cl_device_info name, InfoReply reply) {
    return answer_if<cl_uint>(name == cl::device_command_buffer_num_sync_devices, reply, 1) ||
           answer_if<cl_device_id>(name == cl::device_command_buffer_sync_devices, reply,
                                   handle(device.root()));
  };
  return {.name = "cl_khr_command_buffer_multi_device",
          .version = CL_MAKE_VERSION(0, 9, 2),
          .functions = {{"clRemapCommandBufferKHR", remap_command_buffer}},
          .platform_info = platform_info,
          .device_info = device_info};
}

}  // namespace weft

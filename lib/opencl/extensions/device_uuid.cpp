#include <charconv>

#include "opencl/extensions/extension.h"
#include "protocol/build_id.h"
#include "protocol/digest.h"

namespace weft {
namespace {

using Uuid = std::array<uint8_t, CL_UUID_SIZE_KHR>;

Uuid uuid_from(const std::string& text) {
  const std::string digits = digest_of(bytes_of(text));
  Uuid uuid{};
  for (size_t i = 0; i < uuid.size(); ++i) std::from_chars(&digits[2 * i], &digits[2 * i + 2], uuid[i], 16);
  return uuid;
}

bool uuid_info(const Device& device, cl_device_info name, InfoReply reply) {
  switch (name) {
    case CL_DEVICE_UUID_KHR:
      reply.as<Uuid>(device.properties().uuid != Uuid{} ? device.properties().uuid
                                                        : uuid_from(device.properties().name));
      break;
    case CL_DRIVER_UUID_KHR: reply.as<Uuid>(uuid_from(concat("Weft ", build_id()))); break;
    case CL_DEVICE_LUID_VALID_KHR: reply.as<cl_bool>(CL_FALSE); break;
    case CL_DEVICE_LUID_KHR: reply.as<std::array<uint8_t, CL_LUID_SIZE_KHR>>({}); break;
    case CL_DEVICE_NODE_MASK_KHR: reply.as<cl_uint>(0); break;
    default: return false;
  }
  return true;
}

}  // namespace

Extension device_uuid_extension() { return {.name = "cl_khr_device_uuid", .device_info = uuid_info}; }

}  // namespace weft

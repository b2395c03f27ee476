#include "harness/handles.h"

namespace weft::test {

CallFailed::CallFailed(cl_int code, const std::string& what)
    : std::runtime_error("OpenCL error " + std::to_string(code) + " from " + what), code(code) {}

void check(cl_int status, const std::string& what) {
  if (status != CL_SUCCESS) throw CallFailed(status, what);
}

cl_platform_id weft_platform() {
  cl_uint count = 0;
  check(clGetPlatformIDs(0, nullptr, &count), "clGetPlatformIDs: is the driver built?");
  std::vector<cl_platform_id> platforms(count);
  check(clGetPlatformIDs(count, platforms.data(), nullptr), "clGetPlatformIDs");
  for (cl_platform_id platform : platforms)
    if (info_text(clGetPlatformInfo, platform, CL_PLATFORM_NAME) == "Weft") return platform;
  throw std::runtime_error("the ICD loader found no platform named Weft");
}

std::vector<cl_device_id> weft_devices(cl_device_type type) {
  cl_uint count = 0;
  const cl_int status = clGetDeviceIDs(weft_platform(), type, 0, nullptr, &count);
  if (status == CL_DEVICE_NOT_FOUND && type != CL_DEVICE_TYPE_ALL) return {};
  check(status, "clGetDeviceIDs");
  std::vector<cl_device_id> devices(count);
  check(clGetDeviceIDs(weft_platform(), type, count, devices.data(), nullptr), "clGetDeviceIDs");
  return devices;
}

}  // namespace weft::test

#include "client/compiler.h"
#include "opencl/extensions/extension.h"
#include "protocol/build_id.h"
#include "runtime/device/discovery.h"
#include "support/settings.h"

namespace weft {

cl_version opencl_version() {
  return CL_MAKE_VERSION(settings().opencl_version / 100, settings().opencl_version / 10 % 10, 0);
}

std::string opencl_version_text() {
  return concat("OpenCL ", CL_VERSION_MAJOR(opencl_version()), ".", CL_VERSION_MINOR(opencl_version()),
                " Weft ", version());
}

Platform& Platform::get() {
  static Platform& platform = *new Platform;
  return platform;
}

Devices Platform::devices_of_type(cl_device_type type) {
  constexpr cl_device_type known = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU |
                                   CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
  require(type == CL_DEVICE_TYPE_ALL || (type != 0 && (type & ~known) == 0), CL_INVALID_DEVICE_TYPE, type,
          " is not a device type");
  Devices chosen = root_devices(type);
  require(!chosen.empty(), CL_DEVICE_NOT_FOUND, "Weft has no device of that type");
  return chosen;
}

namespace {

/// The extensions that every kind of device has, whether or not the machine has such a device.
ExtensionVersions common_extensions() {
  ExtensionVersions common = extensions_of(DeviceKind::all().front().least_capabilities());
  for (const DeviceKind::Description& kind : DeviceKind::all()) {
    const ExtensionVersions own = extensions_of(kind.least_capabilities());
    std::erase_if(common, [&](const auto& extension) { return !own.contains(extension.first); });
  }
  return common;
}

void platform_info(cl_platform_info name, InfoReply reply) {
  switch (name) {
    case CL_PLATFORM_PROFILE: return reply.text("FULL_PROFILE");
    case CL_PLATFORM_VERSION: return reply.text(opencl_version_text());
    case CL_PLATFORM_NUMERIC_VERSION: return reply.as<cl_version>(opencl_version());
    case CL_PLATFORM_NAME: return reply.text("Weft");
    case CL_PLATFORM_VENDOR: return reply.text(vendor_name);
    case CL_PLATFORM_EXTENSIONS: return reply_with_extensions(common_extensions(), false, reply);
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION: return reply_with_extensions(common_extensions(), true, reply);
    case CL_PLATFORM_HOST_TIMER_RESOLUTION: return reply.as<cl_ulong>(1);
    case CL_PLATFORM_ICD_SUFFIX_KHR: return reply.text("WEFT");
    default:
      if (!ask_extensions(&Extension::platform_info, name, reply)) InfoReply::unknown(name);
  }
}

}  // namespace
}  // namespace weft

using namespace weft;

cl_int CL_API_CALL clGetPlatformIDs(cl_uint capacity, cl_platform_id* platforms, cl_uint* count) {
  return guarded([&] {
    require(platforms != nullptr ? capacity != 0 : count != nullptr, CL_INVALID_VALUE,
            "platforms is given with a num_entries of zero, or both platforms and num_platforms are null");
    const cl_platform_id platform = handle(Platform::get());
    if (platforms != nullptr) *platforms = platform;
    if (count != nullptr) *count = 1;
  });
}

cl_int CL_API_CALL clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t capacity,
                                     void* value, size_t* size) {
  return guarded([&] {
    check_platform(platform);
    platform_info(name, {capacity, value, size});
  });
}

cl_int CL_API_CALL clUnloadPlatformCompiler(cl_platform_id platform) {
  return guarded([&] {
    checked(platform);
    dismiss_compilers();
  });
}

cl_int CL_API_CALL clUnloadCompiler() { return guarded(dismiss_compilers); }

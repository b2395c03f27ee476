#pragma once

#include "runtime/programs/program.h"

namespace weft {

/// The OpenCL version that Weft reports: 3.1, unless WEFT_OPENCL_VERSION asks for an older one.
cl_version opencl_version();
/// The vendor of the platform and of its devices. Applications such as hashcat take a hardware maker's name
/// to mean that maker's driver, and apply its workarounds.
inline constexpr const char* vendor_name = "The Weft project";

/// Such as "OpenCL 3.1 Weft 0.1.0".
std::string opencl_version_text();

/// The platform and its root devices are never destroyed, so that the application's static destructors can
/// still use them.
class Platform : public Object {
 public:
  static constexpr ObjectKind object_kind = ObjectKind::platform;
  static Platform& get();

  /// Throws CL_INVALID_DEVICE_TYPE for an invalid type, and CL_DEVICE_NOT_FOUND if no device has it.
  static Devices devices_of_type(cl_device_type type);

 private:
  Platform() : Object(object_kind) { publish(); }
};

}  // namespace weft

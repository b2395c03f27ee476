#pragma once

#include "runtime/programs/program.h"

namespace weft {

/// 3.1, unless a setting asks for an older one.
cl_version opencl_version();
/// Of the devices too: clients such as hashcat take a processor maker's name for that of the maker's own
/// driver.
inline constexpr const char* vendor_name = "The Weft project";

/// Such as "OpenCL 3.1 Weft 0.1.0".
std::string opencl_version_text();

/// It and its root devices are never destroyed, so that they outlast the application's static objects.
class Platform : public Object {
 public:
  static constexpr ObjectKind object_kind = ObjectKind::platform;
  static Platform& get();

  /// Throws if the type is not one, or no device has it.
  static Devices devices_of_type(cl_device_type type);

 private:
  Platform() : Object(object_kind) { publish(); }
};

}  // namespace weft

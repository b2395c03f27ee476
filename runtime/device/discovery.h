// How the platform finds its devices.
#pragma once

#include "runtime/device/device.h"

namespace weft {

/// A family of devices, such as the CPU or NVIDIA's GPUs. Each folder of devices/ defines one at namespace
/// scope, and that alone adds its devices to the platform.
class DeviceKind {
 public:
  struct Description {
    cl_device_type type;
    /// Looks for the devices at its first call, and passes them through keep_as_root_devices.
    const Devices& (*devices)();
    /// What every device of the kind has. It must not open a vendor's driver, since ICD loaders ask for the
    /// platform's extensions in every process.
    Capabilities (*least_capabilities)();
    /// It can reach hardware that another kind drives better, and so is listed after the others of its type.
    bool is_general = false;
  };

  explicit DeviceKind(const Description& description) noexcept;
  DeviceKind(const DeviceKind&) = delete;

  /// Every kind that is linked into the driver. The CPU comes last, so that a program that takes the first or
  /// the default device gets a GPU if there is one.
  static std::vector<Description> all();

 private:
  Description description_;
  const DeviceKind* next_;
};

/// Publishes the devices. They are never destroyed, so that they outlast the application's static objects.
const Devices& keep_as_root_devices(Devices devices);

/// The root devices of these types that the settings do not hide. The first of all is the default device. No
/// kind is looked for until its type is asked for.
Devices root_devices(cl_device_type types);

/// True if a kind that is not general lists the GPU with this UUID.
bool has_native_driver(const std::array<uint8_t, 16>& uuid);

/// The CPU, even if the settings hide it. Other devices leave it their work on the host's memory.
Device& host_device();

}  // namespace weft

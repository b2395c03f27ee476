#include "runtime/device/discovery.h"

#include "support/settings.h"

namespace weft {
namespace {

/// The head of a list that is complete before any entry point runs.
constinit const DeviceKind* last_registered = nullptr;

bool is_hidden(cl_device_type type) {
  return (type == CL_DEVICE_TYPE_CPU && !settings().use_cpu) ||
         (type == CL_DEVICE_TYPE_GPU && !settings().use_gpus);
}

}  // namespace

DeviceKind::DeviceKind(const Description& description) noexcept
    : description_(description), next_(std::exchange(last_registered, this)) {}

std::vector<DeviceKind::Description> DeviceKind::all() {
  std::vector<Description> kinds;
  const auto rank = [](const Description& kind) {
    return std::pair(kind.type == CL_DEVICE_TYPE_CPU, kind.is_general);
  };
  for (const DeviceKind* kind = last_registered; kind != nullptr; kind = kind->next_)
    kinds.insert(std::ranges::lower_bound(kinds, rank(kind->description_), {}, rank), kind->description_);
  return kinds;
}

const Devices& keep_as_root_devices(Devices devices) {
  for (const Ref<Device>& device : devices) device->publish();
  return *new Devices(std::move(devices));
}

Devices root_devices(cl_device_type types) {
  Devices chosen;
  bool wants_default = (types & CL_DEVICE_TYPE_DEFAULT) != 0;
  for (const DeviceKind::Description& kind : DeviceKind::all()) {
    const bool is_wanted = (types & kind.type) != 0;
    if (is_hidden(kind.type) || !(is_wanted || wants_default)) continue;
    for (const Ref<Device>& device : kind.devices()) {
      const bool is_default = wants_default && device->is_available();
      wants_default &= !is_default;
      if (is_default || is_wanted) chosen.push_back(device);
    }
  }
  return chosen;
}

bool has_native_driver(const std::array<uint8_t, 16>& uuid) {
  return std::ranges::any_of(DeviceKind::all(), [&](const DeviceKind::Description& kind) {
    return kind.type == CL_DEVICE_TYPE_GPU && !kind.is_general &&
           std::ranges::any_of(kind.devices(),
                               [&](const Ref<Device>& device) { return device->properties().uuid == uuid; });
  });
}

Device& host_device() {
  static Device& cpu = *DeviceKind::all().back().devices().front();
  return cpu;
}

}  // namespace weft

#include "cpu/cpu_device.h"
#include "cuda/cuda_device.h"
#include "support/settings.h"

namespace weft {
namespace {

using Devices = std::vector<Ref<Device>>;

/// They outlast the application's static objects.
const Devices& published_for_good(Devices devices) {
  for (const Ref<Device>& device : devices) device->publish();
  return *new Devices(std::move(devices));
}

const Devices& cpus() {
  static const Devices& devices = published_for_good({make_cpu_device()});
  return devices;
}

const Devices& gpus() {
  static const Devices& devices = published_for_good(make_cuda_devices(*cpus().front()));
  return devices;
}

}  // namespace

Devices root_devices(cl_device_type types) {
  Devices chosen;
  bool wants_default = (types & CL_DEVICE_TYPE_DEFAULT) != 0;
  const auto add = [&](cl_device_type type, bool enabled, const Devices& (*find)()) {
    if (!enabled || ((types & type) == 0 && !wants_default)) return;
    for (const Ref<Device>& device : find())
      if (std::exchange(wants_default, false) || (types & type) != 0) chosen.push_back(device);
  };
  // GPUs come first, so that a program that takes the first or the default device gets one if there is one.
  add(CL_DEVICE_TYPE_GPU, settings().use_gpus, gpus);
  add(CL_DEVICE_TYPE_CPU, settings().use_cpu, cpus);
  return chosen;
}

}  // namespace weft

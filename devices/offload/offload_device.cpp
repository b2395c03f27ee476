#include "offload/offload_device.h"

#include "offload/launch.h"
#include "offload/local_size.h"
#include "offload/transfers.h"
#include "runtime/device/discovery.h"

namespace weft {

OffloadDevice::OffloadDevice(DeviceProperties properties, Capabilities capabilities,
                             std::unique_ptr<Accelerator> accelerator)
    : Device(std::move(properties), std::move(capabilities)),
      accelerator_(std::move(accelerator)),
      accelerator_limits_(accelerator_->limits()),
      staging_(*accelerator_, host_device()),
      memory_(*accelerator_, staging_, limits().global_bytes) {
  uint64_t& private_bytes = accelerator_limits_.private_bytes;
  private_bytes = std::min(private_bytes, limits().allocation_bytes() / accelerator_limits_.resident_items);
}

Size3 OffloadDevice::choose_local_size(const NDRange& range, bool must_divide) const {
  return choose_simt_local_size(range, must_divide, *this);
}

// A transfer without a memory object is on shared virtual memory. That is the host's, so the CPU does it.

Task OffloadDevice::task_for(Copy copy) {
  if (!copy.from.memory && !copy.to.memory) return host_device().prepare(std::move(copy));
  return prepare_offload_copy(copy, {*accelerator_, accelerator_limits_, memory_, staging_});
}

Task OffloadDevice::task_for(Fill fill) {
  if (!fill.to.memory) return host_device().prepare(std::move(fill));
  return prepare_offload_fill(fill, {*accelerator_, accelerator_limits_, memory_, staging_});
}

Task OffloadDevice::task_for(Launch launch) {
  return prepare_offload_launch(std::move(launch), accelerator_limits_, memory_);
}

}  // namespace weft

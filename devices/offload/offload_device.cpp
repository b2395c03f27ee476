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

bool OffloadDevice::is_on_host(const Location& place) const {
  if (place.memory) return !place.memory->is_within_reach_of(&memory_);
  return accelerator_->kind_of(place.host_address()) != HostMemory::managed;
}

Task OffloadDevice::task_for(Copy copy) {
  const auto is_mapped = [](const Location& place) { return place.memory && place.memory->is_mapped(); };
  // A small write stays in the stream, so that the commands around it need not wait for the host.
  const bool is_large = product(copy.size) > accelerator_limits_.inline_bytes;
  if (is_on_host(copy.to) ? is_mapped(copy.from) || is_on_host(copy.from)
                          : is_mapped(copy.to) && is_large && is_on_host(copy.from))
    return host_device().prepare(std::move(copy));
  return prepare_offload_copy(copy, {*accelerator_, accelerator_limits_, memory_, staging_});
}

Task OffloadDevice::task_for(Fill fill) {
  if (is_on_host(fill.to)) return host_device().prepare(std::move(fill));
  return prepare_offload_fill(fill, {*accelerator_, accelerator_limits_, memory_, staging_});
}

Task OffloadDevice::task_for(Launch launch) {
  return prepare_offload_launch(std::move(launch), accelerator_limits_, memory_);
}

Task OffloadDevice::prefetch_task(Prefetch&& prefetch) {
  std::erase_if(prefetch.ranges, [&](const auto& range) {
    return range.second == 0 || is_on_host(host_location(range.first));
  });
  if (prefetch.ranges.empty()) return {};
  // A driver may move the pages in the call that asks for it.
  return {.placement = Placement::any_thread, .issue = [prefetch = std::move(prefetch)](Stream& stream) {
            for (const auto& [address, size] : prefetch.ranges)
              CommandStream::from(stream).prefetch(address, size, prefetch.to_host);
          }};
}

}  // namespace weft

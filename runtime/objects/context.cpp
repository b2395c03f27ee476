#include "runtime/objects/context.h"

#include <algorithm>

#include "runtime/device/device.h"
#include "support/log.h"

namespace weft {
namespace {

std::vector<DeviceMemory*> memories_of(const Devices& devices) {
  std::vector<DeviceMemory*> memories;
  for (const Ref<Device>& device : devices)
    if (device->memory() != nullptr) memories.push_back(device->memory());
  return memories;
}

DeviceMemory* pinner_among(const std::vector<DeviceMemory*>& memories) {
  const auto found = std::ranges::find_if(memories, &DeviceMemory::shares_addresses);
  return found == memories.end() ? nullptr : *found;
}

}  // namespace

Context::Context(std::vector<Ref<Device>> devices, std::vector<cl_context_properties> properties,
                 Notify notify)
    : Object(object_kind),
      devices_(std::move(devices)),
      device_memories_(memories_of(devices_)),
      properties_(std::move(properties)),
      notify_(std::move(notify)),
      shared_memory_(pinner_among(device_memories_)) {}

bool Context::has(const Device& device) const {
  return std::ranges::any_of(devices_, [&](const Ref<Device>& own) { return device.is_within(*own); });
}

std::vector<const Capabilities*> Context::capabilities_with(Feature feature) const {
  std::vector<const Capabilities*> found;
  for (const Ref<Device>& device : devices_)
    if (device->has(feature)) found.push_back(&device->capabilities());
  return found;
}

cl_device_svm_capabilities Context::svm_of_any_device() const {
  cl_device_svm_capabilities svm = 0;
  for (const Ref<Device>& device : devices_) svm |= device->capabilities().memory.svm;
  return svm;
}

uint64_t Context::max_allocation_bytes() const {
  uint64_t bytes = 0;
  for (const Ref<Device>& device : devices_) bytes = std::max(bytes, device->limits().allocation_bytes());
  return bytes;
}

void Context::notify(const std::string& reason) const {
  if (notify_) notify_(reason.c_str());
}

void report(const Context* context, std::string_view what, const char* reason) noexcept {
  try {
    const std::string line = concat(what, ": ", reason);
    log(LogLevel::error, line);
    if (context != nullptr) context->notify(line);
  } catch (...) {  // NOLINT(bugprone-empty-catch): out of memory. The caller still returns the error code.
  }
}

}  // namespace weft

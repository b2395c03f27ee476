#include "runtime/objects/context.h"

#include <algorithm>

#include "runtime/device/device.h"
#include "support/log.h"

namespace weft {

Context::Context(std::vector<Ref<Device>> devices, std::vector<cl_context_properties> properties,
                 Notify notify)
    : Object(object_kind),
      devices_(std::move(devices)),
      properties_(std::move(properties)),
      notify_(std::move(notify)) {
  for (const Ref<Device>& device : devices_)
    if (device->memory() != nullptr) device_memories_.push_back(device->memory());
}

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

HostBlock Context::allocate_pinned(size_t size, size_t alignment) const {
  return {size, alignment, device_memories_.empty() ? nullptr : device_memories_.front()};
}

void Context::notify(const std::string& reason) const {
  if (notify_) notify_(reason.c_str());
}

void* Context::allocate_shared(size_t size, size_t alignment) {
  HostBlock allocation = allocate_pinned(size, alignment);
  void* address = allocation.data();
  const std::scoped_lock lock(mutex_);
  shared_.emplace(address, std::move(allocation));
  return address;
}

void Context::free_shared(const void* address) {
  const std::scoped_lock lock(mutex_);
  shared_.erase(address);
}

size_t Context::shared_bytes_from(const void* address) const {
  const std::scoped_lock lock(mutex_);
  const auto below = shared_.lower_bound(address);
  if (below == shared_.end()) return 0;
  const size_t offset = reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(below->first);
  return offset < below->second.size() ? below->second.size() - offset : 0;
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

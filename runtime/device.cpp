#include "runtime/device.h"

#include "runtime/limits.h"

namespace weft {

Language DeviceProperties::language() const {
  Language language{.address_bits = limits::address_bits, .features = features};
  for (const Extension& extension : extensions) language.extensions.push_back(extension.name);
  return language;
}

Device::Device(DeviceProperties properties, Device* parent,
               std::vector<cl_device_partition_property> partition)
    : Object(object_kind),
      properties_(std::move(properties)),
      parent_(parent),
      partition_(std::move(partition)) {}

bool Device::is_within(const Device& other) const {
  return this == &other || (parent_ && parent_->is_within(other));
}

}  // namespace weft

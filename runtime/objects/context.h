#pragma once

#include <vector>

#include "runtime/memory/shared_memory.h"
#include "runtime/objects/destructor_callbacks.h"
#include "runtime/schedule/queue_list.h"
#include "target/capabilities.h"

namespace weft {

class Device;

class Context : public Object {
 public:
  static constexpr ObjectKind object_kind = ObjectKind::context;
  using Notify = std::function<void(const char* reason)>;

  Context(std::vector<Ref<Device>> devices, std::vector<cl_context_properties> properties, Notify notify);

  const std::vector<Ref<Device>>& devices() const { return devices_; }
  /// The property list that the application passed, for CL_CONTEXT_PROPERTIES.
  const std::vector<cl_context_properties>& properties() const { return properties_; }
  /// True for the context's devices and for their sub-devices.
  bool has(const Device& device) const;
  /// The capabilities of the devices that have a feature.
  std::vector<const Capabilities*> capabilities_with(Feature feature) const;
  /// The SVM capabilities that at least one device has.
  cl_device_svm_capabilities svm_of_any_device() const;
  /// The largest allocation that at least one of the devices allows.
  uint64_t max_allocation_bytes() const;
  QueueList& queues() { return queues_; }
  /// The memories of the devices that do not use the host's.
  const std::vector<DeviceMemory*>& device_memories() const { return device_memories_; }
  /// The only one of those, or null if there are none or several.
  DeviceMemory* only_device_memory() const {
    return device_memories_.size() == 1 ? device_memories_[0] : nullptr;
  }
  SharedMemory& shared_memory() const { return shared_memory_; }

  /// Passes the reason for an error to the callback that was given to clCreateContext, if any.
  void notify(const std::string& reason) const;
  void on_destruction(std::function<void()> callback) { destructor_callbacks_.add(std::move(callback)); }

 private:
  DestructorCallbacks destructor_callbacks_;
  std::vector<Ref<Device>> devices_;
  std::vector<DeviceMemory*> device_memories_;
  std::vector<cl_context_properties> properties_;
  Notify notify_;
  QueueList queues_;
  mutable SharedMemory shared_memory_;
};

/// Writes "WHAT: REASON" to the log, and passes it to the context's callback unless `context` is null.
void report(const Context* context, std::string_view what, const char* reason) noexcept;

}  // namespace weft

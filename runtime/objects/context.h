#pragma once

#include <map>
#include <vector>

#include "runtime/memory/host_block.h"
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
  /// As the application gave them.
  const std::vector<cl_context_properties>& properties() const { return properties_; }
  /// Whether it is one of the context's devices, or a part of one.
  bool has(const Device& device) const;
  /// The capabilities of the devices that have a feature.
  std::vector<const Capabilities*> capabilities_with(Feature feature) const;
  /// The SVM capabilities that at least one device has.
  cl_device_svm_capabilities svm_of_any_device() const;
  /// The largest allocation that any of its devices takes.
  uint64_t max_allocation_bytes() const;
  QueueList& queues() { return queues_; }
  /// Of those of its devices that have their own.
  const std::vector<DeviceMemory*>& device_memories() const { return device_memories_; }
  /// Host memory that all its devices reach at the same address.
  HostBlock allocate_pinned(size_t size, size_t alignment) const;

  /// Tells the application's callback why something failed.
  void notify(const std::string& reason) const;
  void on_destruction(std::function<void()> callback) { destructor_callbacks_.add(std::move(callback)); }

  void* allocate_shared(size_t size, size_t alignment);
  /// Ignores what allocate_shared did not give.
  void free_shared(const void* address);
  /// How many bytes of shared virtual memory follow an address. Zero if it lies in no allocation.
  size_t shared_bytes_from(const void* address) const;

 private:
  DestructorCallbacks destructor_callbacks_;
  std::vector<Ref<Device>> devices_;
  std::vector<DeviceMemory*> device_memories_;
  std::vector<cl_context_properties> properties_;
  Notify notify_;
  QueueList queues_;

  mutable std::mutex mutex_;
  std::map<const void*, HostBlock, std::greater<>> shared_;
};

/// Writes why something failed to the log, and to the context's callback if there is a context.
void report(const Context* context, std::string_view what, const char* reason) noexcept;

}  // namespace weft

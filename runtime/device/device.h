// The interface between the runtime and a device.
#pragma once

#include <CL/cl_ext.h>

#include "abi/launch_record.h"
#include "protocol/messages.h"
#include "runtime/device/external_semaphore.h"
#include "runtime/device/operations.h"
#include "target/capabilities.h"

namespace weft {

/// A device's identity, and what tuning needs to know of its hardware. What it can do is in its Capabilities.
struct DeviceProperties {
  cl_device_type type = CL_DEVICE_TYPE_CPU;
  std::string name;
  /// Programs choose their code for a GPU by its maker's name. Null for Weft's own name.
  const char* vendor = nullptr;
  cl_uint vendor_id = 0;
  std::array<uint8_t, 16> uuid{};                    ///< Zeros if the hardware has none.
  cl_device_pci_bus_info_khr pci_address{};          ///< Only with Feature::pci_address.
  std::map<cl_device_info, cl_uint> vendor_answers;  ///< To the queries of its vendor's extensions.
  cl_uint compute_units = 1;
  cl_uint megahertz = 0;
  bool corrects_errors = false;
  uint64_t cache_bytes = 0;  ///< Of the last level.
  cl_uint cache_line_bytes = 64;
  cl_uint vector_bytes = 16;  ///< Of the widest vector that one work-item has instructions for.
  size_t preferred_group_multiple = 1;

  bool can_be_partitioned = false;                 ///< Into sub-devices.
  cl_device_affinity_domain affinity_domains = 0;  ///< Those that it can be partitioned by.

  // Facts about a launch that give this device better code. Any other would only make more variants.
  bool specializes_on_buffer_sizes = false;
  bool specializes_on_alignment = false;
  uint64_t resident_items = 0;  ///< The work-items that a GPU runs at once. Zero if it cannot fuse groups.
  bool takes_advice = false;    ///< Its compiler may advise a Rearrangement.
};

/// One variant of a kernel, ready to run on the device that loaded it and on its sub-devices.
class LoadedKernel {
 public:
  virtual ~LoadedKernel() = default;
  /// What the vendor's compiler says that the code needs, such as "32 registers". Empty if there is none.
  virtual std::string resources() const { return {}; }
};

class Device : public Object {
 public:
  static constexpr ObjectKind object_kind = ObjectKind::device;

  const DeviceProperties& properties() const { return properties_; }
  const Capabilities& capabilities() const { return capabilities_; }
  const Limits& limits() const { return capabilities_.limits; }
  bool has(Feature feature) const { return capabilities_.has(feature); }
  /// The device that this sub-device was partitioned from. Null for a root device.
  Device* parent() const { return parent_.get(); }
  const Device& root() const { return parent_ ? parent_->root() : *this; }
  /// The answer to CL_DEVICE_PARTITION_TYPE, with its final zero. Empty for a root device.
  const std::vector<cl_device_partition_property>& partition() const { return partition_; }
  /// True if this is `other`, or a sub-device of it at any depth.
  bool is_within(const Device& other) const;

  /// False if `start` is known to fail. It is cheap, and leaves nothing running.
  virtual bool is_available() const { return true; }
  /// Prepares the device for a context. Throws CL_DEVICE_NOT_AVAILABLE if its driver refuses.
  virtual void start() {}

  virtual std::unique_ptr<LoadedKernel> load(const NativeCode& code) = 0;
  /// True if `load` runs a driver's own compiler, and so is worth calling in the background.
  virtual bool compiles_when_loading() const { return false; }
  /// Chooses a local size. `range.local` is zeros if the application gave none, and otherwise only a hint.
  /// With `must_divide`, each side must divide the global size.
  virtual Size3 choose_local_size(const NDRange& range, bool must_divide) const = 0;

  /// The device's own memory. Null if it uses the host's.
  virtual DeviceMemory* memory() { return nullptr; }
  /// Creates a stream for a command queue. Null if the device's tasks run on the host's threads.
  virtual std::unique_ptr<Stream> open_stream() { return nullptr; }
  bool has_streams() { return memory() != nullptr; }
  /// Records what `issue` puts into a stream, and returns a function that replays it at less cost. It is only
  /// called for tasks that `can_be_captured`.
  virtual Issue capture(const Issue& issue) { return issue; }
  /// `kind` is Feature::opaque_fd_semaphores or sync_fd_semaphores, which the device must have.
  virtual std::unique_ptr<ExternalSemaphore> create_semaphore(Feature /*kind*/, bool /*is_exported*/) {
    return nullptr;
  }

  // Each turns an operation into a task for this device, with the memory accesses that it makes.
  Task prepare(Copy copy);
  Task prepare(Fill fill);
  Task prepare(Launch launch);
  Task prepare(Prefetch prefetch) { return prefetch_task(std::move(prefetch)); }
  /// Runs a task outside any queue, and waits for it.
  void run_now(const Task& task);

  // These two are only for a device that can be partitioned.
  /// The number of compute units in each sub-device, in order, for a partition by this affinity domain.
  virtual std::vector<cl_uint> domain_sizes(cl_device_affinity_domain) const { return {}; }
  /// A sub-device of `count` compute units, starting at `first`.
  virtual Ref<Device> sub_device(cl_uint /*first*/, cl_uint /*count*/,
                                 const std::vector<cl_device_partition_property>& /*partition*/) {
    return {};
  }

 protected:
  Device(DeviceProperties properties, Capabilities capabilities, Device* parent = nullptr,
         std::vector<cl_device_partition_property> partition = {});

 private:
  // The device's part of `prepare`, which then adds the task's memory accesses.
  virtual Task task_for(Copy copy) = 0;
  virtual Task task_for(Fill fill) = 0;
  virtual Task task_for(Launch launch) = 0;
  virtual Task prefetch_task(Prefetch&&) { return {}; }

  DeviceProperties properties_;
  Capabilities capabilities_;
  Ref<Device> parent_;
  std::vector<cl_device_partition_property> partition_;
};

using Devices = std::vector<Ref<Device>>;

}  // namespace weft

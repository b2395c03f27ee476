// What the runtime needs of a device.
#pragma once

#include "abi/launch_record.h"
#include "protocol/messages.h"
#include "runtime/device/operations.h"

namespace weft {

/// What differs from device to device. limits.h has what does not.
struct DeviceProperties {
  cl_device_type type = CL_DEVICE_TYPE_CPU;
  std::string name;
  cl_uint vendor_id = 0;
  cl_uint compute_units = 1;
  cl_uint megahertz = 0;
  uint64_t memory_bytes = 0;
  uint64_t local_bytes = 256 << 10;
  size_t parameter_bytes = 4096;
  size_t work_group_size = max_work_group_size;
  /// Applications multiply them, which must not overflow a size_t.
  Size3 work_item_sizes = sizeof(size_t) == 8
                              ? Size3{max_work_group_size, max_work_group_size, max_work_group_size}
                              : Size3{max_work_group_size, 512, 512};
  bool corrects_errors = false;
  uint64_t cache_bytes = 0;
  cl_uint cache_line_bytes = 64;
  cl_uint vector_bytes = 16;
  cl_uint sub_group_size = 4;                      ///< Of a kernel that asks for no other.
  bool keeps_float_denormals = true;               ///< Those of half and double always are kept.
  cl_device_affinity_domain affinity_domains = 0;  ///< Those that it can be partitioned by.
  Target target;
  std::array<uint8_t, 16> uuid{};  ///< Zeros if the hardware has none.

  bool is_cpu() const { return type == CL_DEVICE_TYPE_CPU; }
  bool can_be_split() const { return is_cpu() && compute_units > 1; }
  uint64_t max_allocation_bytes() const { return memory_bytes / 4 * 3; }
  size_t preferred_group_multiple() const { return is_cpu() ? 2 * sub_group_size : sub_group_size; }
  Language language() const;
};

/// One variant of a kernel, ready to run on the device that loaded it and on its sub-devices.
class LoadedKernel {
 public:
  virtual ~LoadedKernel() = default;
};

class Device : public Object {
 public:
  static constexpr ObjectKind object_kind = ObjectKind::device;

  const DeviceProperties& properties() const { return properties_; }
  /// Null for a root device.
  Device* parent() const { return parent_.get(); }
  /// How it was split off its parent, with the final zero. Empty for a root device.
  const std::vector<cl_device_partition_property>& partition() const { return partition_; }
  /// Whether it is `other`, or was split off it.
  bool is_within(const Device& other) const;

  virtual std::unique_ptr<LoadedKernel> load(const NativeCode& code) = 0;
  /// For a launch whose `range.local` is zeros, or is only a hint since the kernel cannot tell.
  virtual Size3 choose_local_size(const KernelSignature& kernel, const NDRange& range) const = 0;

  /// Null if it works in the host's memory.
  virtual DeviceMemory* memory() { return nullptr; }
  /// Null if its tasks run on the host.
  virtual std::unique_ptr<Stream> open_stream() { return nullptr; }
  /// A cheaper way to issue the same work again and again, for tasks that `can_be_captured`.
  virtual Issue capture(const Issue& issue) { return issue; }

  Task prepare(Copy copy);
  Task prepare(Fill fill);
  Task prepare(Launch launch);
  /// Carries out a task outside any queue.
  void run_now(const Task& task);

  // Only a CPU can be split.
  /// How many compute units each part has, in order, if the device is split by one of its affinity domains.
  virtual std::vector<cl_uint> domain_sizes(cl_device_affinity_domain) const { return {}; }
  /// A sub-device of `count` compute units, starting at `first`.
  virtual Ref<Device> sub_device(cl_uint /*first*/, cl_uint /*count*/,
                                 const std::vector<cl_device_partition_property>& /*partition*/) {
    return {};
  }

 protected:
  explicit Device(DeviceProperties properties, Device* parent = nullptr,
                  std::vector<cl_device_partition_property> partition = {});

 private:
  // The tasks need have no claims.
  virtual Task task_for(Copy copy) = 0;
  virtual Task task_for(Fill fill) = 0;
  virtual Task task_for(Launch launch) = 0;

  DeviceProperties properties_;
  Ref<Device> parent_;
  std::vector<cl_device_partition_property> partition_;
};

/// The machine's root devices of some types, the GPUs first. The first of all is the default. Each type is
/// looked for when it is first asked for. They are never destroyed. This is defined in devices/, which alone
/// knows their kinds.
std::vector<Ref<Device>> root_devices(cl_device_type types);

}  // namespace weft

// The processor that the application runs on, as an OpenCL device.
#include "cpu/cpu_kernel.h"
#include "cpu/launch.h"
#include "cpu/local_size.h"
#include "cpu/start_workers.h"
#include "cpu/transfers.h"
#include "runtime/device/discovery.h"
#include "support/machine.h"
#include "target/host.h"

namespace weft {
namespace {

using Units = std::span<const ComputeUnit>;

/// The lengths of the runs of units that share a domain. Empty if a unit is in no such domain.
std::vector<cl_uint> sizes_by_domain(Units units, cl_device_affinity_domain domain) {
  std::vector<cl_uint> sizes;
  for (size_t i = 0; i < units.size(); ++i) {
    if (!units[i].domains.contains(domain)) return {};
    if (i == 0 || units[i].domains.at(domain) != units[i - 1].domains.at(domain)) sizes.push_back(0);
    ++sizes.back();
  }
  return sizes;
}

DeviceProperties with_units(DeviceProperties properties, Units units) {
  properties.compute_units = units.size();
  properties.can_be_partitioned = units.size() > 1;
  properties.affinity_domains = 0;
  for (const auto& [domain, index] : units.front().domains) {
    if (sizes_by_domain(units, domain).size() > 1)
      properties.affinity_domains |= domain | CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE;
  }
  return properties;
}

class CpuDevice : public Device {
 public:
  CpuDevice(const DeviceProperties& properties, Capabilities capabilities, Units units,
            Device* parent = nullptr, std::vector<cl_device_partition_property> partition = {})
      : Device(with_units(properties, units), std::move(capabilities), parent, std::move(partition)),
        units_(units),
        workers_(units, parent != nullptr) {}

  std::unique_ptr<LoadedKernel> load(const NativeCode& code) override {
    return std::make_unique<CpuKernel>(code);
  }
  Size3 choose_local_size(const NDRange& range, bool must_divide) const override {
    return choose_cpu_local_size(range, must_divide, workers_.count());
  }

  std::vector<cl_uint> domain_sizes(cl_device_affinity_domain domain) const override {
    return sizes_by_domain(units_, domain);
  }
  Ref<Device> sub_device(cl_uint first, cl_uint count,
                         const std::vector<cl_device_partition_property>& partition) override {
    return new CpuDevice(properties(), capabilities(), units_.subspan(first, count), this, partition);
  }

 private:
  Task task_for(Copy copy) override { return prepare_copy(std::move(copy), prepared_workers()); }
  Task task_for(Fill fill) override { return prepare_fill(std::move(fill), prepared_workers()); }
  Task task_for(Launch launch) override {
    return prepare_launch(std::move(launch), prepared_workers(), limits().global_bytes / 4);
  }

  Workers& prepared_workers() {
    prepare_workers();
    return workers_;
  }

  Units units_;
  Workers workers_;
};

Ref<Device> make_cpu_device() {
  freeze_workers_at_exit();
  const HostProcessor processor = host_processor();
  const Topology& topology = Topology::get();
  Capabilities capabilities = capabilities_of(processor.target);
  capabilities.limits.global_bytes = usable_memory_bytes();
  const DeviceProperties properties{
      .type = CL_DEVICE_TYPE_CPU,
      .name = concat(processor.name, " (", processor.target.level().name, ")"),
      .vendor_id = processor.vendor_id,
      .megahertz = processor_megahertz(),
      .cache_bytes = topology.cache_bytes(),
      .cache_line_bytes = topology.cache_line_bytes(),
      .vector_bytes = processor.target.vector_unit().exists ? processor.target.vector_unit().bits / 8 : 1,
      .preferred_group_multiple = size_t{2} * capabilities.sub_groups.usual,
      .specializes_on_buffer_sizes = true,
      .takes_advice = true,
  };
  return new CpuDevice(properties, std::move(capabilities), topology.units());
}

const Devices& cpu_devices() {
  static const Devices& devices = keep_as_root_devices({make_cpu_device()});
  return devices;
}

const DeviceKind cpu_kind({.type = CL_DEVICE_TYPE_CPU, .devices = cpu_devices, .least_capabilities = [] {
                             return capabilities_of({host_isa});
                           }});

}  // namespace
}  // namespace weft

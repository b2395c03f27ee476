// Listing and partitioning devices, and their clocks.

#include "opencl/api.h"
#include "support/threads.h"

namespace weft {
namespace {

struct Partition {
  std::vector<cl_uint> sizes;
  std::vector<cl_device_partition_property> description;
};

Partition equally(const Device& device, cl_device_partition_property size) {
  const cl_uint units = device.properties().compute_units;
  require(size > 0, CL_INVALID_VALUE, "a sub-device must have at least one compute unit");
  require(std::cmp_less_equal(size, units), CL_INVALID_DEVICE_PARTITION_COUNT, "the device has only ", units,
          " compute units");
  require(std::cmp_less(size, units), CL_DEVICE_PARTITION_FAILED,
          "the partition would have one sub-device with all the compute units");
  return {std::vector<cl_uint>(units / size, size), {CL_DEVICE_PARTITION_EQUALLY, size, 0}};
}

Partition by_counts(const Device& device, const cl_device_partition_property* counts) {
  Partition partition{.description = {CL_DEVICE_PARTITION_BY_COUNTS}};
  for (cl_uint left = device.properties().compute_units; *counts != CL_DEVICE_PARTITION_BY_COUNTS_LIST_END;
       ++counts) {
    require(*counts > 0 && std::cmp_less_equal(*counts, left), CL_INVALID_DEVICE_PARTITION_COUNT,
            "the counts do not fit the device's ", device.properties().compute_units, " compute units");
    left -= *counts;
    partition.sizes.push_back(*counts);
    partition.description.push_back(*counts);
  }
  require(!partition.sizes.empty(), CL_INVALID_DEVICE_PARTITION_COUNT, "the list of counts is empty");
  partition.description.insert(partition.description.end(), {CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0});
  return partition;
}

Partition by_affinity(const Device& device, cl_device_affinity_domain domain) {
  const cl_device_affinity_domain domains = device.properties().affinity_domains;
  require(std::has_single_bit(domain) && (domain & domains) != 0, CL_INVALID_VALUE,
          "the device cannot be partitioned by that affinity domain");
  // The lowest bit is the outermost domain: NUMA, then the L4 cache, down to L1.
  if (domain == CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE) domain = domains & -domains;
  return {device.domain_sizes(domain),
          {CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, static_cast<cl_device_partition_property>(domain), 0}};
}

Partition partition_of(const Device& device, const cl_device_partition_property* properties) {
  require(properties != nullptr, CL_INVALID_VALUE, "the partition properties are null");
  require(device.properties().can_be_partitioned, CL_INVALID_VALUE, "the device cannot be partitioned");
  switch (properties[0]) {
    case CL_DEVICE_PARTITION_EQUALLY: return equally(device, properties[1]);
    case CL_DEVICE_PARTITION_BY_COUNTS: return by_counts(device, properties + 1);
    case CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN: return by_affinity(device, properties[1]);
    default: fail(CL_INVALID_VALUE, properties[0], " is not a partition type");
  }
}

bool is_root(cl_device_id device) {
  const Object* found = Object::find(device, ObjectKind::device);
  return found != nullptr && static_cast<const Device*>(found)->parent() == nullptr;
}

}  // namespace
}  // namespace weft

using namespace weft;

cl_int CL_API_CALL clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                                  cl_device_id* devices, cl_uint* count) {
  return guarded([&] {
    check_platform(platform);
    require(devices != nullptr ? capacity != 0 : count != nullptr, CL_INVALID_VALUE,
            "devices is given with a num_entries of zero, or both devices and num_devices are null");
    if (count != nullptr) *count = 0;
    const Devices found = Platform::devices_of_type(type);
    for (size_t i = 0; devices != nullptr && i < capacity && i < found.size(); ++i)
      devices[i] = handle(*found[i]);
    if (count != nullptr) *count = found.size();
  });
}

cl_int CL_API_CALL clCreateSubDevices(cl_device_id device, const cl_device_partition_property* properties,
                                      cl_uint capacity, cl_device_id* devices, cl_uint* count) {
  return guarded([&] {
    Device& parent = checked(device);
    const auto [sizes, description] = partition_of(parent, properties);
    if (count != nullptr) *count = sizes.size();
    if (devices == nullptr) return;
    require(capacity >= sizes.size(), CL_INVALID_VALUE, "num_devices is ", capacity,
            ", but the partition has ", sizes.size(), " sub-devices");
    cl_uint first = 0;
    for (const cl_uint size : sizes) {
      *devices++ = publish(parent.sub_device(first, size, description));
      first += size;
    }
  });
}

cl_int CL_API_CALL clRetainDevice(cl_device_id device) {
  return is_root(device) ? CL_SUCCESS : retain(device);
}

cl_int CL_API_CALL clReleaseDevice(cl_device_id device) {
  return is_root(device) ? CL_SUCCESS : release(device);
}

cl_int CL_API_CALL clGetDeviceAndHostTimer(cl_device_id device, cl_ulong* device_time, cl_ulong* host_time) {
  return guarded([&] {
    checked(device);
    require(device_time != nullptr && host_time != nullptr, CL_INVALID_VALUE, "a timestamp pointer is null");
    *device_time = *host_time = now();
  });
}

cl_int CL_API_CALL clGetHostTimer(cl_device_id device, cl_ulong* host_time) {
  return guarded([&] {
    checked(device);
    require(host_time != nullptr, CL_INVALID_VALUE, "a timestamp pointer is null");
    *host_time = now();
  });
}

cl_int CL_API_CALL clCreateSubDevicesEXT(cl_device_id device, const cl_device_partition_property_ext*,
                                         cl_uint, cl_device_id*, cl_uint*) {
  return guarded([&] {
    checked(device);
    fail(CL_INVALID_OPERATION, "the device lacks cl_ext_device_fission: use clCreateSubDevices");
  });
}

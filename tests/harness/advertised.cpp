#include "harness/advertised.h"

#include <algorithm>

#include "harness/session.h"

namespace weft::test {

bool Advertised::has(std::string_view name) const {
  const cl_device_info list =
      name.starts_with("cl_") ? CL_DEVICE_EXTENSIONS_WITH_VERSION : CL_DEVICE_OPENCL_C_FEATURES;
  return std::ranges::any_of(info_list<cl_name_version>(clGetDeviceInfo, queried_, list),
                             [&](const cl_name_version& entry) { return entry.name == name; });
}

bool Advertised::has_svm(cl_device_svm_capabilities wanted) const {
  return (wanted & ~info<cl_bitfield>(clGetDeviceInfo, queried_, CL_DEVICE_SVM_CAPABILITIES)) == 0;
}

bool Advertised::has_native_kernels() const {
  return (info<cl_bitfield>(clGetDeviceInfo, queried_, CL_DEVICE_EXECUTION_CAPABILITIES) &
          CL_EXEC_NATIVE_KERNEL) != 0;
}

bool Advertised::has_host_memory() const {
  return !is_gpu() && info<cl_bool>(clGetDeviceInfo, queried_, CL_DEVICE_HOST_UNIFIED_MEMORY) == CL_TRUE;
}

size_t Advertised::usual_sub_group_size() const {
  const size_t local_size = 1;
  const Session session(queried_);
  return info<size_t>(clGetKernelSubGroupInfo, session.kernel_of("kernel void k() {}"), queried_,
                      CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, sizeof local_size, &local_size);
}

bool Advertised::has_sub_group_size(size_t size) const {
  if (!has("cl_intel_required_subgroup_size")) return size == usual_sub_group_size();
  return std::ranges::count(info_list<size_t>(clGetDeviceInfo, queried_, CL_DEVICE_SUB_GROUP_SIZES_INTEL),
                            size) != 0;
}

bool Advertised::is_gpu() const {
  return info<cl_device_type>(clGetDeviceInfo, queried_, CL_DEVICE_TYPE) == CL_DEVICE_TYPE_GPU;
}

bool Advertised::is_vulkan() const {
  return info_text(clGetDeviceInfo, queried_, CL_DEVICE_NAME).ends_with("(Vulkan)");
}

std::vector<cl_device_id> weft_devices_with(std::string_view name) {
  std::vector<cl_device_id> devices = weft_devices();
  std::erase_if(devices, [&](cl_device_id device) { return !Advertised(device).has(name); });
  return devices;
}

}  // namespace weft::test

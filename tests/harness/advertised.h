// Queries the features that a device advertises. Tests use these, never the device's type, to decide whether
// they apply.
#pragma once

#include "harness/handles.h"

namespace weft::test {

class Advertised {
 public:
  explicit Advertised(cl_device_id device) : queried_(device) {}

  /// True if the device lists an extension, such as "cl_khr_fp64", or an OpenCL C feature, such as
  /// "__opencl_c_pipes".
  bool has(std::string_view name) const;
  bool has_svm(cl_device_svm_capabilities wanted = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER) const;
  bool has_native_kernels() const;
  /// True if the device's global memory is host memory. Its commands then run on host threads, not in a
  /// stream.
  bool has_host_memory() const;

  /// Returns the sub-group size of a kernel that does not require a particular one.
  size_t usual_sub_group_size() const;
  bool has_sub_group_size(size_t size) const;

  // These are only for tests that depend on behaviour which no query describes.
  bool is_gpu() const;
  /// True for a GPU that is reached through CUDA.
  bool is_nvidia() const { return has("cl_nv_device_attribute_query"); }
  bool is_vulkan() const;

 private:
  cl_device_id queried_;
};

/// Returns the Weft devices that list an extension or an OpenCL C feature.
std::vector<cl_device_id> weft_devices_with(std::string_view name);

}  // namespace weft::test

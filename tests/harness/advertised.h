// What a device says it can do. Tests decide from this whether they apply, never from the device's type.
#pragma once

#include "harness/handles.h"

namespace weft::test {

class Advertised {
 public:
  explicit Advertised(cl_device_id device) : queried_(device) {}

  /// Whether the device lists an extension, such as "cl_khr_fp64", or a feature, such as "__opencl_c_pipes".
  bool has(std::string_view name) const;
  bool has_svm(cl_device_svm_capabilities wanted = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER) const;
  bool has_native_kernels() const;
  /// Whether its global memory is the host's. Its commands then run on the host's threads, not in a stream.
  bool has_host_memory() const;

  /// The sub-group size of a kernel that requires none.
  size_t usual_sub_group_size() const;
  bool has_sub_group_size(size_t size) const;

  /// For the few tests whose expectations come from NVIDIA's hardware, which no query describes.
  bool is_nvidia() const;

 private:
  cl_device_id queried_;
};

/// Those of Weft's devices that list an extension or a feature.
std::vector<cl_device_id> weft_devices_with(std::string_view name);

}  // namespace weft::test

// Opens a driver directly, as an ICD loader would, so that the tool works without a loader or a registration.
#pragma once

#include <CL/cl_icd.h>

#include <filesystem>
#include <string>
#include <vector>

namespace weft::tool {

constexpr const char* driver_option_help = "Use this ICD library instead of the tool's own driver";

/// Returns the path of the driver that was built or installed with the tool. The file may be missing.
std::filesystem::path own_driver();

/// Every member throws a Failure with Exit::no_driver if the library cannot be loaded or a call fails.
class Driver {
 public:
  /// An empty path means own_driver().
  explicit Driver(const std::filesystem::path& library);

  const std::filesystem::path& library() const { return library_; }
  const cl_icd_dispatch& api() const { return *api_; }
  const std::vector<cl_device_id>& devices() const { return devices_; }

  std::string platform_text(cl_platform_info name) const;
  std::string device_text(cl_device_id device, cl_device_info name) const;

  template <class T>
  std::vector<T> device_list(cl_device_id device, cl_device_info name) const {
    size_t size = 0;
    check(api_->clGetDeviceInfo(device, name, 0, nullptr, &size), "clGetDeviceInfo");
    std::vector<T> items(size / sizeof(T));
    if (size > 0) check(api_->clGetDeviceInfo(device, name, size, items.data(), nullptr), "clGetDeviceInfo");
    return items;
  }

  template <class T>
  T device_value(cl_device_id device, cl_device_info name) const {
    T value{};
    check(api_->clGetDeviceInfo(device, name, sizeof value, &value, nullptr), "clGetDeviceInfo");
    return value;
  }

  /// Returns "CPU", "GPU", "ACCELERATOR" or "CUSTOM".
  std::string device_type(cl_device_id device) const;

 private:
  void check(cl_int status, const std::string& call) const;

  std::filesystem::path library_;
  cl_platform_id platform_ = nullptr;
  const cl_icd_dispatch* api_ = nullptr;
  std::vector<cl_device_id> devices_;
};

}  // namespace weft::tool

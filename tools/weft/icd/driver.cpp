#include "icd/driver.h"

#include "failure.h"
#include "icd/loaders.h"
#include "support/files.h"
#include "support/library.h"

namespace weft::tool {
namespace {

namespace fs = std::filesystem;

clIcdGetPlatformIDsKHR_fn open_icd(const fs::path& path) try {
  if (is_for_another_processor(path)) throw std::runtime_error("it is for another kind of processor");
  // Like a loader, the tool never unloads a driver.
  const Library& library = Library::open(path).keep_loaded();
  const auto look_up =
      reinterpret_cast<void*(CL_API_CALL*)(const char*)>(library.symbol("clGetExtensionFunctionAddress"));
  void* function = look_up("clIcdGetPlatformIDsKHR");
  if (function == nullptr)
    throw std::runtime_error("the library is not an ICD: it has no clIcdGetPlatformIDsKHR");
  return reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(function);
} catch (const std::runtime_error& error) {
  throw Failure(Exit::no_driver, "cannot load the driver " + to_utf8(path) + ": " + error.what());
}

}  // namespace

// The driver is in ../lib in a build tree, in the library folder in an installation, and beside the tool on
// Windows.
fs::path own_driver() {
  const fs::path programs = own_path().parent_path();
  for (const char* folder : {"../lib", WEFT_INSTALLED_LIBRARY_FOLDER, "."}) {
    const fs::path library = programs / folder / WEFT_DRIVER_FILE;
    if (fs::exists(library)) return library;
  }
  return programs / WEFT_INSTALLED_LIBRARY_FOLDER / WEFT_DRIVER_FILE;
}

Driver::Driver(const fs::path& library)
    : library_(fs::absolute(library.empty() ? own_driver() : library).lexically_normal()) {
  check(open_icd(library_)(1, &platform_, nullptr), "clIcdGetPlatformIDsKHR");
  // Under cl_khr_icd, every object starts with a pointer to its dispatch table.
  api_ = *reinterpret_cast<const cl_icd_dispatch* const*>(platform_);
  cl_uint count = 0;
  check(api_->clGetDeviceIDs(platform_, CL_DEVICE_TYPE_ALL, 0, nullptr, &count), "clGetDeviceIDs");
  devices_.resize(count);
  check(api_->clGetDeviceIDs(platform_, CL_DEVICE_TYPE_ALL, count, devices_.data(), nullptr),
        "clGetDeviceIDs");
}

std::string Driver::platform_text(cl_platform_info name) const {
  size_t size = 0;
  check(api_->clGetPlatformInfo(platform_, name, 0, nullptr, &size), "clGetPlatformInfo");
  std::vector<char> text(size + 1);
  check(api_->clGetPlatformInfo(platform_, name, size, text.data(), nullptr), "clGetPlatformInfo");
  return text.data();
}

std::string Driver::device_text(cl_device_id device, cl_device_info name) const {
  std::vector<char> text = device_list<char>(device, name);
  text.push_back('\0');
  return text.data();
}

std::string Driver::device_type(cl_device_id device) const {
  const auto type = device_value<cl_device_type>(device, CL_DEVICE_TYPE);
  if ((type & CL_DEVICE_TYPE_CPU) != 0) return "CPU";
  if ((type & CL_DEVICE_TYPE_GPU) != 0) return "GPU";
  return (type & CL_DEVICE_TYPE_ACCELERATOR) != 0 ? "ACCELERATOR" : "CUSTOM";
}

void Driver::check(cl_int status, const std::string& call) const {
  if (status != CL_SUCCESS)
    throw Failure(Exit::no_driver,
                  to_utf8(library_) + ": " + call + " failed with OpenCL error " + std::to_string(status));
}

}  // namespace weft::tool

// A fake ICD loader for version 2 of cl_khr_icd. If the driver's dispatch table has the version 2 tag, such a
// loader makes the driver store a pointer to the loader's own table in each object.
#include <CL/cl_icd.h>

#include <iostream>

#include "client.h"
#include "harness/programs.h"
#include "support/library.h"

namespace weft::test {
namespace {

class Loader {
 public:
  Loader() {
    const auto look_up =
        reinterpret_cast<void* (*)(const char*)>(driver_.symbol("clGetExtensionFunctionAddress"));
    check(reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(look_up("clIcdGetPlatformIDsKHR"))(1, &platform_,
                                                                                         nullptr));
    if (!has_tag()) return;
    table_.clGetDeviceIDs = header().table->clGetDeviceIDs;
    check(reinterpret_cast<cl_int (*)(cl_platform_id, void*)>(look_up("clIcdSetPlatformDispatchDataKHR"))(
        platform_, &table_));
  }

  /// Simulates closing the loader, or ocl-icd 2.3.3 sorting its platforms, which moves their tables.
  void free_table() { table_ = {}; }

  bool reaches_a_device() const {
    const auto get_devices = (has_tag() ? header().loader_table : header().table)->clGetDeviceIDs;
    cl_device_id device = nullptr;
    return get_devices != nullptr &&
           get_devices(platform_, CL_DEVICE_TYPE_CPU, 1, &device, nullptr) == CL_SUCCESS;
  }

 private:
  struct Header {
    const cl_icd_dispatch* table;
    const cl_icd_dispatch* loader_table;  ///< Present only if the dispatch table has the tag.
  };

  const Header& header() const { return *reinterpret_cast<const Header*>(platform_); }
  bool has_tag() const {
    constexpr auto tag = static_cast<uintptr_t>(sizeof(void*) == 8 ? 0x4F50454E434C3331 : 0x434C3331);
    return reinterpret_cast<uintptr_t>(header().table->clGetPlatformIDs) == tag;
  }

  Library driver_ = Library::open(build_folder / "lib/libweft.so");
  cl_platform_id platform_ = nullptr;
  cl_icd_dispatch table_{};
};

void move_loader_table(const Words&) {
  Loader loader;
  loader.free_table();
  std::cout << "works " << loader.reaches_a_device() << '\n';
}

void close_second_loader(const Words&) {
  const Loader first;
  Loader second;
  second.free_table();
  std::cout << "works " << first.reaches_a_device() << '\n';
}

const ScenarioRegistration loader_scenarios({
    {"close_second_loader", close_second_loader},
    {"move_loader_table", move_loader_table},
});

}  // namespace
}  // namespace weft::test

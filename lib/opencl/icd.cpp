// What the ICD loader sees: the dispatch table, and the functions that it looks up by name.
//
// This is version 1 of cl_khr_icd, which every loader supports. Version 2 stores one loader's data in each
// object. That fails with two loaders in a process, and ocl-icd 2.3.3 frees the data while it is in use.
#include <CL/cl_icd.h>

#include "opencl/extensions/extension.h"

namespace weft {
namespace {

/// Fills the slot of a Direct3D sharing function, and fails with CL_INVALID_OPERATION. It must have the
/// slot's exact type, because a stdcall callee pops its own arguments.
template <class Result, class... Parameters>
Result CL_API_CALL refuse([[maybe_unused]] Parameters... arguments) {
  const cl_int code =
      guarded([] { fail(CL_INVALID_OPERATION, "Weft does not support it"); }, "sharing with Direct3D");
  if constexpr (std::is_pointer_v<Result>) {
    cl_int* status = std::get<sizeof...(Parameters) - 1>(std::tuple(arguments...));
    if (status != nullptr) *status = code;
    return nullptr;
  } else {
    return code;
  }
}

template <class Result, class... Parameters>
void fill_absent(Result(CL_API_CALL*& slot)(Parameters...)) {
  slot = refuse<Result, Parameters...>;
}

/// Except on Windows, the headers declare Direct3D's slots as void*.
[[maybe_unused]] void fill_absent(void*& slot) { slot = reinterpret_cast<void*>(refuse<cl_int>); }

template <class Table>
struct WithSlotsOfVersion31 : Table {
  decltype(&::clGetKernelSuggestedLocalWorkSize)
      clGetKernelSuggestedLocalWorkSize;  // NOLINT(readability-identifier-naming)
};

/// The dispatch table with OpenCL 3.1's slot. Older headers end the table at 3.0. Newer ones have the slot,
/// but as void* unless they target 3.1.
template <class Table>
using WholeTable = std::conditional_t<requires(Table table) { table.clGetKernelSuggestedLocalWorkSize; },
                                      Table, WithSlotsOfVersion31<Table>>;

template <class Slot, class Value>
void fill_slot(Slot& slot, Value value) {
  slot = reinterpret_cast<Slot>(value);
}

/// This is a template so that `requires` can test whether the table has a slot for an entry point.
template <class Table>
Table make_table() {
  Table table{};
#define ENTRY_POINT(name, version, bytes, exported) \
  if constexpr (requires { table.name; }) fill_slot(table.name, name);
#define DIRECT3D_SLOT(name) fill_absent(table.name);
#include "opencl/entry_points.def"
  return table;
}

/// The bytes of arguments that a stdcall function pops. Each argument is rounded up to 4 bytes.
template <class Result, class... Parameters>
constexpr size_t argument_bytes([[maybe_unused]] Result(CL_API_CALL* function)(Parameters...)) {
  return (0 + ... + ((sizeof(Parameters) + 3) / 4 * 4));
}

#define ENTRY_POINT(name, version, bytes, exported)                    \
  static_assert(sizeof(void*) != 4 || argument_bytes(name) == (bytes), \
                "entry_points.def and the headers disagree on the arguments of " #name);
#define DIRECT3D_SLOT(name)
#include "opencl/entry_points.def"

void* address_in(std::span<const ExtensionFunction> functions, const char* name) {
  const auto found = std::ranges::find(functions, name != nullptr ? name : "", &ExtensionFunction::name);
  return found != functions.end() ? found->address : nullptr;
}

}  // namespace

const void* dispatch_table() {
  static const auto table = make_table<WholeTable<cl_icd_dispatch>>();
  return &table;
}

Extension icd_extension() {
  return {.name = "cl_khr_icd",
          .functions = {{"clIcdGetPlatformIDsKHR", clIcdGetPlatformIDsKHR},
                        {"clGetPlatformInfo", clGetPlatformInfo}}};  // Some loaders look it up this way.
}

}  // namespace weft

cl_int CL_API_CALL clIcdGetPlatformIDsKHR(cl_uint capacity, cl_platform_id* platforms, cl_uint* count) {
  return clGetPlatformIDs(capacity, platforms, count);
}

cl_int CL_API_CALL clRetainDeviceEXT(cl_device_id device) { return clRetainDevice(device); }

cl_int CL_API_CALL clReleaseDeviceEXT(cl_device_id device) { return clReleaseDevice(device); }

cl_int CL_API_CALL clGetKernelSubGroupInfoKHR(cl_kernel kernel, cl_device_id device,
                                              cl_kernel_sub_group_info name, size_t input_size,
                                              const void* input, size_t capacity, void* value, size_t* size) {
  return clGetKernelSubGroupInfo(kernel, device, name, input_size, input, capacity, value, size);
}

void* CL_API_CALL clGetExtensionFunctionAddress(const char* name) {
  return weft::guarded(nullptr, [&]() -> void* {
    for (const weft::Extension& extension : weft::all_extensions())
      if (void* address = weft::address_in(extension.functions, name)) return address;
    return nullptr;
  });
}

void* CL_API_CALL clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char* name) {
  return weft::Object::find(platform, weft::ObjectKind::platform) != nullptr
             ? clGetExtensionFunctionAddress(name)
             : nullptr;
}

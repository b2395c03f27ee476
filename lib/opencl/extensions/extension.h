// The extensions that add to the API. Each is defined in the file of its name (cl_khr_icd in ../icd.cpp), and
// listed in extension.cpp. An extension that only adds to OpenCL C is just a row in target/language.cpp, and
// one that only adds flags or handle types is a row in extension.cpp.
#pragma once

#include "opencl/info.h"

namespace weft {

struct ExtensionFunction {
  template <class Function>
  ExtensionFunction(std::string_view name, Function* function)
      : name(name), address(reinterpret_cast<void*>(function)) {}

  std::string_view name;
  void* address;
};

/// An extension's functions, and its hooks into the core API. A hook returns false for a query or property
/// that is not the extension's, and throws for an invalid value.
struct Extension {
  const char* name;
  cl_version version = CL_MAKE_VERSION(1, 0, 0);
  bool (*is_offered)(const Capabilities& device) = nullptr;  ///< Null if every device has it.
  std::vector<ExtensionFunction> functions = {};
  bool (*platform_info)(cl_platform_info name, InfoReply reply) = nullptr;
  bool (*device_info)(const Device& device, cl_device_info name, InfoReply reply) = nullptr;
  bool (*memory_info)(Memory& memory, cl_mem_info name, InfoReply reply) = nullptr;
  bool (*buffer_property)(cl_mem_properties name, cl_mem_properties value) = nullptr;
  bool (*queue_property)(cl_queue_properties name, cl_queue_properties value) = nullptr;
  bool (*kernel_exec_info)(Kernel& kernel, cl_kernel_exec_info name, ByteView value) = nullptr;

  bool is_on(const Capabilities& device) const { return is_offered == nullptr || is_offered(device); }
};

std::span<const Extension> all_extensions();

Extension buffer_device_address_extension();
Extension command_buffer_extension();
Extension create_command_queue_extension();
Extension cxx_for_opencl_extension();
Extension device_uuid_extension();
Extension external_memory_extension();
Extension external_semaphore_extension();
Extension float_atomics_extension();
Extension icd_extension();
Extension il_program_extension();
Extension image_requirements_info_extension();
Extension integer_dot_product_extension();
Extension kernel_clock_extension();
Extension multi_device_extension();
Extension mutable_dispatch_extension();
Extension nv_device_attribute_query_extension();
Extension pci_bus_info_extension();
Extension priority_hints_extension();
Extension semaphore_extension();
Extension sync_fd_extension();
Extension spirv_queries_extension();
Extension subgroups_extension();
Extension suggested_local_work_size_extension();
Extension throttle_hints_extension();
Extension unified_shared_memory_extension();

/// Calls one hook of each extension, until one returns true.
template <class Hook, class... Arguments>
bool ask_extensions(Hook Extension::* hook, Arguments&&... arguments) {
  return std::ranges::any_of(all_extensions(), [&](const Extension& extension) {
    return extension.*hook != nullptr && (extension.*hook)(arguments...);
  });
}

/// Lets the extensions that the device has answer a query. Returns false if none knows it.
bool answer_device_query(const Device& device, cl_device_info name, InfoReply reply);

using ExtensionVersions = std::map<std::string_view, cl_version>;
/// All of a device's extensions, both of the API and of OpenCL C.
ExtensionVersions extensions_of(const Capabilities& device);
/// Answers CL_*_EXTENSIONS, or if `versioned`, CL_*_EXTENSIONS_WITH_VERSION.
void reply_with_extensions(const ExtensionVersions& extensions, bool versioned, InfoReply reply);

/// For Extension::is_offered.
template <Feature Needed>
bool if_device_has(const Capabilities& device) {
  return device.has(Needed);
}

/// Answers a query with `value` if `is_asked`, which it returns. A hook chains these with ||.
template <class T>
bool answer_if(bool is_asked, InfoReply reply, std::type_identity_t<T> value) {
  if (is_asked) reply.as<T>(value);
  return is_asked;
}

template <class T>
bool answer_list_if(bool is_asked, InfoReply reply, const std::vector<T>& items) {
  if (is_asked) reply.list<T>(items);
  return is_asked;
}

}  // namespace weft

#include "opencl/extensions/extension.h"

namespace weft {

std::span<const Extension> all_extensions() {
  // Never destroyed: applications call the driver from their own static destructors.
  static const auto& table = *new std::vector<Extension>{
      buffer_device_address_extension(),
      command_buffer_extension(),
      create_command_queue_extension(),
      cxx_for_opencl_extension(),
      device_uuid_extension(),
      external_memory_extension(),
      external_semaphore_extension(),
      float_atomics_extension(),
      icd_extension(),
      il_program_extension(),
      image_requirements_info_extension(),
      integer_dot_product_extension(),
      kernel_clock_extension(),
      multi_device_extension(),
      mutable_dispatch_extension(),
      nv_device_attribute_query_extension(),
      pci_bus_info_extension(),
      priority_hints_extension(),
      semaphore_extension(),
      spirv_queries_extension(),
      subgroups_extension(),
      suggested_local_work_size_extension(),
      sync_fd_extension(),
      throttle_hints_extension(),
      unified_shared_memory_extension(),
      {.name = "cl_ext_image_from_buffer", .is_offered = if_device_has<Feature::images>},
      {.name = "cl_ext_immutable_memory_objects"},
      {.name = "cl_khr_external_memory_opaque_fd", .is_offered = if_device_has<Feature::opaque_fd_memory>},
      {.name = "cl_khr_external_semaphore_opaque_fd",
       .is_offered = if_device_has<Feature::opaque_fd_semaphores>},
  };
  return table;
}

bool answer_device_query(const Device& device, cl_device_info name, InfoReply reply) {
  return std::ranges::any_of(all_extensions(), [&](const Extension& extension) {
    return extension.device_info != nullptr && extension.is_on(device.capabilities()) &&
           extension.device_info(device, name, reply);
  });
}

ExtensionVersions extensions_of(const Capabilities& device) {
  ExtensionVersions versions;
  for (const LanguageName& extension : language_extensions(device.features))
    versions[extension.name] = CL_MAKE_VERSION(1, 0, 0);
  for (const Extension& extension : all_extensions())
    if (extension.is_on(device)) versions[extension.name] = extension.version;
  return versions;
}

void reply_with_extensions(const ExtensionVersions& extensions, bool versioned, InfoReply reply) {
  std::string names;
  std::vector<cl_name_version> entries;
  for (const auto& [name, version] : extensions) {
    names += concat(names.empty() ? "" : " ", name);
    entries.push_back(name_version(name, version));
  }
  versioned ? reply.list<cl_name_version>(entries) : reply.text(names);
}

}  // namespace weft

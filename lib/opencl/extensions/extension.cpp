#include "opencl/extensions/extension.h"

namespace weft {

std::span<const Extension> all_extensions() {
  // Never destroyed: applications call the driver from their own static destructors.
  static const auto& table = *new std::vector{
      buffer_device_address_extension(),
      command_buffer_extension(),
      create_command_queue_extension(),
      cxx_for_opencl_extension(),
      device_uuid_extension(),
      float_atomics_extension(),
      icd_extension(),
      il_program_extension(),
      integer_dot_product_extension(),
      kernel_clock_extension(),
      mutable_dispatch_extension(),
      priority_hints_extension(),
      spirv_queries_extension(),
      subgroups_extension(),
      suggested_local_work_size_extension(),
      throttle_hints_extension(),
      unified_shared_memory_extension(),
  };
  return table;
}

void reply_with_extensions(const Language& language, bool versioned, InfoReply reply) {
  std::map<std::string, cl_version> versions;
  for (const std::string& name : language.extensions) versions[name] = CL_MAKE_VERSION(1, 0, 0);
  for (const Extension& extension : all_extensions())
    if (!extension.is_of_language || language.has(extension.name))
      versions[extension.name] = extension.version;

  std::string names;
  std::vector<cl_name_version> entries;
  for (const auto& [name, version] : versions) {
    names += concat(names.empty() ? "" : " ", name);
    entries.push_back(name_version(name, version));
  }
  versioned ? reply.list<cl_name_version>(entries) : reply.text(names);
}

}  // namespace weft

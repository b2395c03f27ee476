// The properties that cl_khr_external_memory adds to the creation of buffers and images.
#pragma once

#include "opencl/api.h"

namespace weft {

inline bool is_import_property(cl_mem_properties name) {
  return name == CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR || name == cl::mem_device_handle_list;
}

/// Returns nothing if the properties have no external handle.
std::optional<MemoryImport> read_memory_import(const Context& context,
                                               const std::vector<cl_mem_properties>& properties);

}  // namespace weft

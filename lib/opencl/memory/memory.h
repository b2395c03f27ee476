// The rules that buffers and images share.
#pragma once

#include "opencl/api.h"

namespace weft {

/// Checks what the application asks of a new memory object that has no parent.
MemoryRequest read_memory_request(const cl_mem_properties* properties, cl_mem_flags flags, void* host_pointer,
                                  bool is_buffer = false);

/// The flags of a sub-buffer or an image that shares its parent's bytes: those given, and those inherited.
cl_mem_flags flags_within(const Memory& parent, cl_mem_flags flags);

void check_memory_flags(cl_mem_flags flags);

/// Carries out CL_MEM_COPY_HOST_PTR.
void copy_in(const Memory& memory, Copy copy);

}  // namespace weft

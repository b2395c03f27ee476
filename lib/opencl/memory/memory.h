// The validation that buffers and images share.
#pragma once

#include "opencl/api.h"

namespace weft {

/// Validates the properties, flags and host pointer of a new memory object.
MemoryRequest read_memory_request(const Context& context, const cl_mem_properties* properties,
                                  cl_mem_flags flags, void* host_pointer, bool is_buffer = false);
std::vector<cl_mem_properties> read_memory_properties(const cl_mem_properties* properties, bool is_buffer);
/// Throws if a memory object without a parent is immutable, but would have no contents.
void check_initial_contents(const MemoryRequest& request);

/// Validates the flags of a sub-buffer, or of an image that shares its parent's storage. Returns them with
/// the inherited flags added.
cl_mem_flags flags_within(const Memory& parent, cl_mem_flags flags);

void check_memory_flags(cl_mem_flags flags);

/// Performs the copy if the memory object has CL_MEM_COPY_HOST_PTR.
void copy_in(const Memory& memory, Copy copy);

}  // namespace weft

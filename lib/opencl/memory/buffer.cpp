#include "opencl/memory/memory.h"

namespace weft {
namespace {

HandleTo<Memory> create_buffer(cl_context context, const cl_mem_properties* properties, cl_mem_flags flags,
                               size_t size, void* host_pointer) {
  Context& owner = checked(context);
  MemoryRequest request = read_memory_request(owner, properties, flags, host_pointer, /*is_buffer=*/true);
  check_initial_contents(request);
  require(size != 0 && size <= owner.max_allocation_bytes(), CL_INVALID_BUFFER_SIZE,
          "the size must be from 1 to ", owner.max_allocation_bytes(), " bytes, not ", size);
  const size_t shared =
      (flags & CL_MEM_USE_HOST_PTR) != 0 ? owner.shared_memory().bytes_from(host_pointer) : 0;
  require(shared == 0 || size <= shared, CL_INVALID_BUFFER_SIZE,
          "the buffer is larger than its SVM allocation");
  const Ref<Memory> buffer = make<Memory>(owner, std::move(request), size);
  copy_in(*buffer, {host_location(host_pointer), {buffer}, {size, 1, 1}});
  return publish(buffer);
}

}  // namespace
}  // namespace weft

using namespace weft;

cl_mem CL_API_CALL clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host_pointer,
                                  cl_int* status) {
  return guarded(status, [&] { return create_buffer(context, nullptr, flags, size, host_pointer); });
}

cl_mem CL_API_CALL clCreateBufferWithProperties(cl_context context, const cl_mem_properties* properties,
                                                cl_mem_flags flags, size_t size, void* host_pointer,
                                                cl_int* status) {
  return guarded(status, [&] { return create_buffer(context, properties, flags, size, host_pointer); });
}

cl_mem CL_API_CALL clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type,
                                     const void* description, cl_int* status) {
  return guarded(status, [&] {
    Memory& parent = checked_buffer(buffer);
    require(parent.parent() == nullptr, CL_INVALID_MEM_OBJECT, "a sub-buffer cannot have sub-buffers");
    const MemoryRequest request{.flags = flags_within(parent, flags)};
    require(type == CL_BUFFER_CREATE_TYPE_REGION && description != nullptr, CL_INVALID_VALUE,
            "the type is not CL_BUFFER_CREATE_TYPE_REGION, or the region is null");
    const auto [origin, size] = *static_cast<const cl_buffer_region*>(description);
    require(size != 0, CL_INVALID_BUFFER_SIZE, "the region's size is zero");
    require(origin <= parent.size() && size <= parent.size() - origin, CL_INVALID_VALUE,
            "the region is outside the buffer's ", parent.size(), " bytes");
    require(origin % memory_alignment == 0, CL_MISALIGNED_SUB_BUFFER_OFFSET, "the origin ", origin,
            " is not a multiple of ", memory_alignment, " bytes (CL_DEVICE_MEM_BASE_ADDR_ALIGN)");
    return publish(make<Memory>(parent, request, origin, size));
  });
}

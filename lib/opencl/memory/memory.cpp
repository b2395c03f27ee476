#include "opencl/memory/memory.h"

#include "opencl/extensions/extension.h"
#include "opencl/extensions/external_memory.h"

namespace weft {
namespace {

constexpr cl_mem_flags kernel_access = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
constexpr cl_mem_flags host_access = CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;
constexpr cl_mem_flags host_pointer_use = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

void memory_info(Memory& memory, cl_mem_info name, InfoReply reply) {
  void* borrowed = (memory.flags() & CL_MEM_USE_HOST_PTR) != 0 ? memory.data() : nullptr;
  switch (name) {
    case CL_MEM_TYPE: return reply.as<cl_mem_object_type>(memory.type());
    case CL_MEM_FLAGS: return reply.as<cl_mem_flags>(memory.flags());
    case CL_MEM_SIZE: return reply.as<size_t>(memory.size());
    case CL_MEM_HOST_PTR: return reply.as<void*>(borrowed);
    case CL_MEM_MAP_COUNT: return reply.as<cl_uint>(memory.mapping_count());
    case CL_MEM_REFERENCE_COUNT: return reply.as<cl_uint>(memory.application_references());
    case CL_MEM_CONTEXT: return reply.as<cl_context>(handle(memory.context()));
    case CL_MEM_ASSOCIATED_MEMOBJECT: return reply.as<cl_mem>(handle(memory.parent()));
    case CL_MEM_OFFSET: return reply.as<size_t>(memory.offset());
    case CL_MEM_PROPERTIES: return reply.list<cl_mem_properties>(memory.properties());
    case CL_MEM_USES_SVM_POINTER:
      return reply.as<cl_bool>(memory.is_buffer() &&
                               memory.context().shared_memory().bytes_from(borrowed) != 0);
    default:
      if (!ask_extensions(&Extension::memory_info, memory, name, reply)) InfoReply::unknown(name);
  }
}

}  // namespace

void check_memory_flags(cl_mem_flags flags) {
  require((flags & ~(kernel_access | host_access | host_pointer_use | CL_MEM_KERNEL_READ_AND_WRITE |
                     immutable_memory)) == 0,
          CL_INVALID_VALUE, "the memory flags have an unknown bit");
  require(count_of(flags, kernel_access) <= 1 && count_of(flags, host_access) <= 1, CL_INVALID_VALUE,
          "the flags have more than one kind of kernel access, or of host access");
  require((flags & CL_MEM_USE_HOST_PTR) == 0 || count_of(flags, host_pointer_use) == 1, CL_INVALID_VALUE,
          "CL_MEM_USE_HOST_PTR excludes CL_MEM_ALLOC_HOST_PTR and CL_MEM_COPY_HOST_PTR");
  require((flags & immutable_memory) == 0 ||
              (flags & (CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_HOST_WRITE_ONLY)) == 0,
          CL_INVALID_VALUE, "CL_MEM_IMMUTABLE_EXT excludes the flags that are for writing");
}

std::vector<cl_mem_properties> read_memory_properties(const cl_mem_properties* properties, bool is_buffer) {
  return read_properties(
      properties, CL_INVALID_PROPERTY, [&](cl_mem_properties name, cl_mem_properties value) {
        require(is_import_property(name) ||
                    (is_buffer && ask_extensions(&Extension::buffer_property, name, value)),
                CL_INVALID_PROPERTY, "the property ", name, " is unknown");
      });
}

MemoryRequest read_memory_request(const Context& context, const cl_mem_properties* properties,
                                  cl_mem_flags flags, void* host_pointer, bool is_buffer) {
  auto list = read_memory_properties(properties, is_buffer);
  check_memory_flags(flags);
  const std::optional<MemoryImport> import = read_memory_import(context, list);
  require(!import || (flags & host_pointer_use) == 0, CL_INVALID_VALUE,
          "imported memory cannot have a CL_MEM_*_HOST_PTR flag");
  require(((flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0) == (host_pointer != nullptr),
          CL_INVALID_HOST_PTR,
          host_pointer == nullptr ? "host_ptr is null, but the flags have"
                                  : "host_ptr is given, but the flags lack",
          " CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR");
  return {flags == 0 ? CL_MEM_READ_WRITE : flags, host_pointer, std::move(list), import};
}

void check_initial_contents(const MemoryRequest& request) {
  require((request.flags & immutable_memory) == 0 || request.host_pointer != nullptr || request.import,
          CL_INVALID_VALUE,
          "CL_MEM_IMMUTABLE_EXT needs CL_MEM_USE_HOST_PTR, CL_MEM_COPY_HOST_PTR or an external handle");
}

cl_mem_flags flags_within(const Memory& parent, cl_mem_flags flags) {
  const cl_mem_flags immutable = (flags | parent.flags()) & immutable_memory;
  check_memory_flags(flags | immutable);
  require((flags & host_pointer_use) == 0, CL_INVALID_VALUE,
          "the CL_MEM_*_HOST_PTR flags are inherited from the parent, and cannot be given");
  // For kernel access and for host access: a parent with the flag `loosest` allows a child any flag, and a
  // child may always have `tightest`.
  const auto inherit = [&](cl_mem_flags kind, cl_mem_flags loosest, cl_mem_flags tightest) {
    const cl_mem_flags own = flags & kind;
    const cl_mem_flags parents = parent.flags() & kind;
    require(own == 0 || own == parents || own == tightest || parents == 0 || parents == loosest,
            CL_INVALID_VALUE, "the flags allow an access that the parent's forbid");
    return own != 0 ? own : parents;
  };
  const cl_mem_flags inherited = inherit(kernel_access, CL_MEM_READ_WRITE, 0) |
                                 inherit(host_access, 0, CL_MEM_HOST_NO_ACCESS) |
                                 (parent.flags() & host_pointer_use);
  return immutable != 0 ? (inherited & ~CL_MEM_READ_WRITE) | immutable : inherited;
}

void copy_in(const Memory& memory, Copy copy) {
  if ((memory.flags() & CL_MEM_COPY_HOST_PTR) == 0) return;
  // Prefer a device that uses host memory, so that no device memory is allocated until a command needs it.
  const Devices& devices = memory.context().devices();
  const auto cpu = std::ranges::find_if(
      devices, [](const Ref<Device>& one) { return one->capabilities().memory.is_host_memory; });
  Device& device = cpu != devices.end() ? **cpu : *devices.front();
  device.run_now(device.prepare(std::move(copy)));
}

}  // namespace weft

using namespace weft;

cl_int CL_API_CALL clRetainMemObject(cl_mem memory) { return retain(memory); }

cl_int CL_API_CALL clReleaseMemObject(cl_mem memory) { return release(memory); }

cl_int CL_API_CALL clGetMemObjectInfo(cl_mem memory, cl_mem_info name, size_t capacity, void* value,
                                      size_t* size) {
  return guarded([&] { memory_info(checked(memory), name, {capacity, value, size}); });
}

cl_int CL_API_CALL clSetMemObjectDestructorCallback(cl_mem memory, void(CL_CALLBACK* callback)(cl_mem, void*),
                                                    void* user_data) {
  return guarded([&] {
    Memory& object = checked(memory);
    require(callback != nullptr, CL_INVALID_VALUE, "the callback is null");
    object.on_destruction([=] { callback(memory, user_data); });
  });
}

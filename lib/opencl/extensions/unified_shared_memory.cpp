// cl_intel_unified_shared_memory. Each allocation is backed by a hidden buffer. A device allocation on a
// device with its own memory is in that memory. All others are shared virtual memory, which is managed
// memory for a shared allocation.
#include "opencl/commands/enqueue.h"
#include "opencl/extensions/extension.h"
#include "opencl/extensions/unified_allocations.h"
#include "opencl/programs/kernel.h"
#include "runtime/memory/address_claims.h"

namespace weft {
namespace {

bool has_unified_memory(const Capabilities& device) { return device.memory.usm != MemoryModel::Usm::none; }

cl_mem_alloc_flags_intel read_allocation_flags(const cl_mem_properties_intel* properties, bool is_shared) {
  constexpr cl_bitfield placements =
      CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL | CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL;
  cl_mem_alloc_flags_intel flags = 0;
  read_properties(properties, CL_INVALID_PROPERTY, [&](cl_properties name, cl_properties value) {
    require(name == CL_MEM_ALLOC_FLAGS_INTEL, CL_INVALID_PROPERTY, "the property ", name, " is unknown");
    flags = value;
  });
  require((flags & ~(placements | CL_MEM_ALLOC_WRITE_COMBINED_INTEL)) == 0 &&
              count_of(flags, placements) <= (is_shared ? 1 : 0),
          CL_INVALID_PROPERTY,
          "CL_MEM_ALLOC_FLAGS_INTEL has an unknown bit, two initial placements, or one for an allocation "
          "that is not shared");
  return flags;
}

/// Returns a buffer whose address in `memory` is nothing else's, since the API tells pointers apart only by
/// value.
Ref<Memory> allocate_on_device(Context& owner, DeviceMemory& memory, size_t size) {
  constexpr size_t first_filler_bytes = 1 << 20;
  constexpr size_t largest_filler_bytes = 256 << 20;
  // These occupy the unusable addresses until a buffer gets past them.
  std::vector<Ref<Memory>> rejected;
  std::vector<std::unique_ptr<DeviceMemory::Block>> fillers;
  for (size_t filler_bytes = first_filler_bytes;;
       filler_bytes = std::min(2 * filler_bytes, largest_filler_bytes)) {
    Ref<Memory> buffer = make<Memory>(owner, MemoryRequest{}, size);
    if (!memory.has_own_address_space() || claim_addresses(&memory, buffer->address_in(&memory), size))
      return buffer;
    rejected.push_back(std::move(buffer));
    fillers.push_back(memory.allocate(filler_bytes));
  }
}

void* allocate_unified(cl_unified_shared_memory_type_intel type, cl_context context, cl_device_id device,
                       const cl_mem_properties_intel* properties, size_t size, cl_uint alignment) {
  Context& owner = checked(context);
  Device* home = device != nullptr || type == CL_MEM_TYPE_DEVICE_INTEL ? &checked(device) : nullptr;
  require(home == nullptr || owner.has(*home), CL_INVALID_DEVICE, "the device is not in the context");
  const auto supports = [&](const Ref<Device>& one) {
    return one->capabilities().memory.usm >=
           (type == CL_MEM_TYPE_DEVICE_INTEL ? MemoryModel::Usm::device_only : MemoryModel::Usm::exclusive);
  };
  require(home != nullptr ? supports(home) : std::ranges::any_of(owner.devices(), supports),
          CL_INVALID_OPERATION, "the device does not support this kind of unified shared memory");
  const cl_mem_alloc_flags_intel flags = read_allocation_flags(properties, type == CL_MEM_TYPE_SHARED_INTEL);
  require(std::popcount(alignment) <= 1 && alignment <= memory_alignment, CL_INVALID_VALUE,
          "the alignment must be zero, or a power of two up to ", memory_alignment);
  const uint64_t most = home != nullptr ? home->limits().allocation_bytes() : owner.max_allocation_bytes();
  require(size != 0 && size <= most, CL_INVALID_BUFFER_SIZE, "the size must be from 1 to ", most,
          " bytes, not ", size);

  DeviceMemory* where = type == CL_MEM_TYPE_DEVICE_INTEL ? home->memory() : nullptr;
  DeviceMemory* manager = type != CL_MEM_TYPE_SHARED_INTEL ? nullptr
                          : home != nullptr                ? home->memory()
                                                           : owner.only_device_memory();
  void* shared = where == nullptr ? owner.shared_memory().allocate(size, memory_alignment, manager,
                                                                   type != CL_MEM_TYPE_DEVICE_INTEL)
                                  : nullptr;
  // With an extra byte, a pointer just past the end is never the start of another allocation.
  const Ref<Memory> buffer = where != nullptr
                                 ? allocate_on_device(owner, *where, size + 1)
                                 : make<Memory>(owner, MemoryRequest{CL_MEM_USE_HOST_PTR, shared}, size);
  buffer->on_destruction([&owner, shared] { owner.shared_memory().free(shared); });
  buffer->make_findable();
  const uintptr_t start = buffer->address_in(where);
  UnifiedAllocations::get().add(start, {buffer, size, type, home, flags});
  return reinterpret_cast<void*>(start);
}

void* CL_API_CALL host_mem_alloc(cl_context context, const cl_mem_properties_intel* properties, size_t size,
                                 cl_uint alignment, cl_int* status) {
  return guarded(
      status,
      [&] { return allocate_unified(CL_MEM_TYPE_HOST_INTEL, context, nullptr, properties, size, alignment); },
      "clHostMemAllocINTEL");
}

void* CL_API_CALL device_mem_alloc(cl_context context, cl_device_id device,
                                   const cl_mem_properties_intel* properties, size_t size, cl_uint alignment,
                                   cl_int* status) {
  return guarded(
      status,
      [&] {
        return allocate_unified(CL_MEM_TYPE_DEVICE_INTEL, context, device, properties, size, alignment);
      },
      "clDeviceMemAllocINTEL");
}

void* CL_API_CALL shared_mem_alloc(cl_context context, cl_device_id device,
                                   const cl_mem_properties_intel* properties, size_t size, cl_uint alignment,
                                   cl_int* status) {
  return guarded(
      status,
      [&] {
        return allocate_unified(CL_MEM_TYPE_SHARED_INTEL, context, device, properties, size, alignment);
      },
      "clSharedMemAllocINTEL");
}

void free_unified(Context& context, const void* pointer, bool waits) {
  if (pointer == nullptr) return;
  const auto found = find_unified(context, pointer);
  require(found && found->offset == 0, CL_INVALID_VALUE,
          "the pointer is not the start of a USM allocation of this context");
  if (waits) context.queues().wait_for_all();
  UnifiedAllocations::get().remove(reinterpret_cast<uintptr_t>(pointer), *found->entry.buffer);
}

cl_int CL_API_CALL mem_free(cl_context context, void* pointer) {
  return guarded([&] { free_unified(checked(context), pointer, false); }, "clMemFreeINTEL");
}

cl_int CL_API_CALL mem_blocking_free(cl_context context, void* pointer) {
  return guarded([&] { free_unified(checked(context), pointer, true); }, "clMemBlockingFreeINTEL");
}

void allocation_info(const Context& context, const void* pointer, cl_mem_info_intel name, InfoReply reply) {
  auto found = find_unified(context, pointer);
  if (found && found->offset == found->entry.size) found.reset();
  const Unified allocation = found ? found->entry : Unified{};
  switch (name) {
    case CL_MEM_ALLOC_TYPE_INTEL: return reply.as<cl_unified_shared_memory_type_intel>(allocation.type);
    case CL_MEM_ALLOC_BASE_PTR_INTEL:
      return reply.as<uintptr_t>(found ? reinterpret_cast<uintptr_t>(pointer) - found->offset : 0);
    case CL_MEM_ALLOC_SIZE_INTEL: return reply.as<size_t>(allocation.size);
    case CL_MEM_ALLOC_DEVICE_INTEL: return reply.as<cl_device_id>(handle(allocation.device.get()));
    case CL_MEM_ALLOC_FLAGS_INTEL: return reply.as<cl_mem_alloc_flags_intel>(allocation.flags);
    default: InfoReply::unknown(name);
  }
}

cl_int CL_API_CALL get_mem_alloc_info(cl_context context, const void* pointer, cl_mem_info_intel name,
                                      size_t capacity, void* value, size_t* size) {
  return guarded([&] { allocation_info(checked(context), pointer, name, {capacity, value, size}); },
                 "clGetMemAllocInfoINTEL");
}

cl_int CL_API_CALL set_mem_pointer(cl_kernel kernel, cl_uint index, const void* pointer) {
  return guarded(
      [&] {
        Kernel& target = checked(kernel);
        check_pointer_argument(target, index);
        target.set_shared_pointer(index, pointer, UnifiedAllocations::buffer_at);
      },
      "clSetKernelArgMemPointerINTEL");
}

cl_int CL_API_CALL enqueue_mem_fill(cl_command_queue queue, void* to, const void* pattern,
                                    size_t pattern_size, size_t size, cl_uint wait_count,
                                    const cl_event* waits, cl_event* event) {
  return guarded(
      [&] {
        Enqueue enqueue(checked(queue), wait_count, waits, event);
        enqueue.submit(CL_COMMAND_MEMFILL_INTEL,
                       Fill{checked_host(to),
                            {size, 1, 1},
                            checked_pattern(pattern, pattern_size, reinterpret_cast<uintptr_t>(to), size)});
      },
      "clEnqueueMemFillINTEL");
}

cl_int CL_API_CALL enqueue_memset(cl_command_queue queue, void* to, cl_int value, size_t size,
                                  cl_uint wait_count, const cl_event* waits, cl_event* event) {
  const auto byte = static_cast<uint8_t>(value);
  return enqueue_mem_fill(queue, to, &byte, 1, size, wait_count, waits, event);
}

cl_int CL_API_CALL enqueue_memcpy(cl_command_queue queue, cl_bool blocking, void* to, const void* from,
                                  size_t size, cl_uint wait_count, const cl_event* waits, cl_event* event) {
  return guarded(
      [&] {
        Enqueue enqueue(checked(queue), wait_count, waits, event);
        Copy copy{checked_host(from), checked_host(to), {size, 1, 1}};
        check_no_overlap(copy);
        enqueue.submit(CL_COMMAND_MEMCPY_INTEL, std::move(copy), blocking);
      },
      "clEnqueueMemcpyINTEL");
}

cl_int CL_API_CALL enqueue_migrate_mem(cl_command_queue queue, const void* pointer, size_t size,
                                       cl_mem_migration_flags flags, cl_uint wait_count,
                                       const cl_event* waits, cl_event* event) {
  return guarded(
      [&] {
        Enqueue enqueue(checked(queue), wait_count, waits, event);
        enqueue.resolved(checked_host(pointer), {size, 1, 1});
        check_migration_flags(flags);
        enqueue.submit(CL_COMMAND_MIGRATEMEM_INTEL,
                       Prefetch{{{pointer, size}}, (flags & CL_MIGRATE_MEM_OBJECT_HOST) != 0});
      },
      "clEnqueueMigrateMemINTEL");
}

cl_int CL_API_CALL enqueue_mem_advise(cl_command_queue queue, const void* pointer, size_t size,
                                      cl_mem_advice_intel advice, cl_uint wait_count, const cl_event* waits,
                                      cl_event* event) {
  return guarded(
      [&] {
        Enqueue enqueue(checked(queue), wait_count, waits, event);
        enqueue.resolved(checked_host(pointer), {size, 1, 1});
        require(advice == 0, CL_INVALID_VALUE, "the advice ", advice, " is unknown");
        enqueue.submit(CL_COMMAND_MEMADVISE_INTEL);
      },
      "clEnqueueMemAdviseINTEL");
}

/// Handles the clSetKernelExecInfo parameters for indirect access. A launch needs to know only of the
/// allocations that migrate.
bool set_indirect_access(Kernel& kernel, cl_kernel_exec_info name, ByteView value) {
  if (name < CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL || name > CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL)
    return false;
  const bool is_list = name == CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL;
  require(is_list || value.size() == sizeof(cl_bool), CL_INVALID_VALUE,
          "param_value_size is not that of a cl_bool");
  const bool wants_all =
      name == CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL && decode<cl_bool>(value) != CL_FALSE;
  auto pointers = addresses_in<const void*>(is_list ? value : ByteView());
  if (kernel.context().device_memories().empty()) return true;
  kernel.set_indirect(name, [wants_all, pointers = std::move(pointers), &context = kernel.context()] {
    std::vector<Ref<Memory>> buffers;
    const auto take = [&](const Unified& allocation) {
      if (allocation.is_in(context) && allocation.buffer->migrates()) buffers.push_back(allocation.buffer);
    };
    if (wants_all) UnifiedAllocations::get().for_each(take);
    for (const void* pointer : pointers)
      if (const auto found = find_unified(context, pointer)) take(found->entry);
    return buffers;
  });
  return true;
}

bool unified_memory_info(const Device& device, cl_device_info name, InfoReply reply) {
  constexpr cl_bitfield alone =
      CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL | CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL;
  constexpr cl_bitfield together = alone | CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL |
                                   CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL;
  if (name < CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL || name > CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL)
    return false;
  const MemoryModel::Usm usm = device.capabilities().memory.usm;
  const bool is_offered = usm == MemoryModel::Usm::device_only
                              ? name == CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL
                              : name != CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL;
  reply.as<cl_bitfield>(usm == MemoryModel::Usm::system ? together : is_offered ? alone : 0);
  return true;
}

}  // namespace

Extension unified_shared_memory_extension() {
  return {.name = "cl_intel_unified_shared_memory",
          .is_offered = has_unified_memory,
          .functions = {{"clHostMemAllocINTEL", host_mem_alloc},
                        {"clDeviceMemAllocINTEL", device_mem_alloc},
                        {"clSharedMemAllocINTEL", shared_mem_alloc},
                        {"clMemFreeINTEL", mem_free},
                        {"clMemBlockingFreeINTEL", mem_blocking_free},
                        {"clGetMemAllocInfoINTEL", get_mem_alloc_info},
                        {"clSetKernelArgMemPointerINTEL", set_mem_pointer},
                        {"clEnqueueMemFillINTEL", enqueue_mem_fill},
                        {"clEnqueueMemsetINTEL", enqueue_memset},
                        {"clEnqueueMemcpyINTEL", enqueue_memcpy},
                        {"clEnqueueMigrateMemINTEL", enqueue_migrate_mem},
                        {"clEnqueueMemAdviseINTEL", enqueue_mem_advise}},
          .device_info = unified_memory_info,
          .kernel_exec_info = set_indirect_access};
}

}  // namespace weft

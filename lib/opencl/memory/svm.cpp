// Shared virtual memory. With a GPU, a coarse-grained allocation is managed memory, which maps and migrations
// move ahead of its use. A fine-grained one is pinned host memory.
#include "opencl/commands/transfers.h"

namespace weft {
namespace {

using FreeCallback = void(CL_CALLBACK*)(cl_command_queue, cl_uint count, void** addresses, void* user_data);

/// Checks that a range fits in its SVM allocation. A pointer to other memory is accepted, since its size is
/// unknown.
void check_range(const Context& context, const void* address, size_t size) {
  checked_host(address);
  const size_t capacity = context.shared_memory().bytes_from(address);
  require(capacity == 0 || size <= capacity, CL_INVALID_VALUE, "the size is ", size, " bytes, but only ",
          capacity, " remain in the SVM allocation");
}

void check_svm_flags(const Context& context, cl_svm_mem_flags flags) {
  constexpr cl_svm_mem_flags access = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
  require((flags & ~(access | CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS)) == 0 &&
              count_of(flags, access) <= 1,
          CL_INVALID_VALUE, "the SVM flags have an unknown bit, or more than one kind of access");
  require((flags & CL_MEM_SVM_ATOMICS) == 0 || (flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0, CL_INVALID_VALUE,
          "CL_MEM_SVM_ATOMICS needs CL_MEM_SVM_FINE_GRAIN_BUFFER");
  const cl_device_svm_capabilities needed =
      ((flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0 ? CL_DEVICE_SVM_FINE_GRAIN_BUFFER : 0) |
      ((flags & CL_MEM_SVM_ATOMICS) != 0 ? CL_DEVICE_SVM_ATOMICS : 0);
  for (const Ref<Device>& device : context.devices()) {
    const cl_device_svm_capabilities offered = device->capabilities().memory.svm;
    require(offered == 0 || (needed & ~offered) == 0, CL_INVALID_VALUE, device->properties().name,
            " does not support ", (flags & CL_MEM_SVM_ATOMICS) != 0 ? "SVM atomics" : "fine-grained SVM");
  }
}

}  // namespace

Copy svm_copy(const Enqueue& enqueue, void* to, const void* from, size_t size) {
  require_svm(enqueue.device());
  check_range(enqueue.context(), from, size);
  check_range(enqueue.context(), to, size);
  Copy copy{host_location(from), host_location(to), {size, 1, 1}};
  check_no_overlap(copy);
  return copy;
}

Fill svm_fill(const Enqueue& enqueue, void* address, const void* pattern, size_t pattern_size, size_t size) {
  require_svm(enqueue.device());
  check_range(enqueue.context(), address, size);
  const Location place = host_location(address);
  return Fill{place, {size, 1, 1}, checked_pattern(pattern, pattern_size, place.offset, size)};
}

}  // namespace weft

using namespace weft;

void* CL_API_CALL clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
  return guarded(nullptr, [&] {
    Context& owner = checked(context);
    require_svm(owner);
    check_svm_flags(owner, flags);
    require(size != 0 && size <= owner.max_allocation_bytes(), CL_INVALID_VALUE,
            "the size must be from 1 to ", owner.max_allocation_bytes(), " bytes, not ", size);
    require(std::popcount(alignment) <= 1, CL_INVALID_VALUE, "the alignment is not a power of two");
    const bool is_fine = (flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0;
    return owner.shared_memory().allocate(size, std::max<size_t>(alignment, memory_alignment),
                                          is_fine ? nullptr : owner.only_device_memory(), is_fine);
  });
}

void CL_API_CALL clSVMFree(cl_context context, void* address) {
  guarded([&] { checked(context).shared_memory().free(address); });
}

cl_int CL_API_CALL clEnqueueSVMFree(cl_command_queue queue, cl_uint count, void** addresses,
                                    FreeCallback callback, void* user_data, cl_uint wait_count,
                                    const cl_event* waits, cl_event* event) {
  return guarded([&] {
    Enqueue enqueue(checked(queue), wait_count, waits, event);
    require_svm(enqueue.device());
    const std::span given = checked_list<void*>(count, addresses, "svm_pointers");
    const auto free_all = [=, &context = enqueue.context(),
                           list = std::vector(given.begin(), given.end())]() mutable {
      if (callback != nullptr) return callback(queue, count, list.data(), user_data);
      for (const void* address : list) context.shared_memory().free(address);
    };
    enqueue.submit(
        CL_COMMAND_SVM_FREE,
        Task{.run = free_all, .placement = Placement::any_thread, .may_block = callback != nullptr});
  });
}

cl_int CL_API_CALL clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocking, void* to, const void* from,
                                      size_t size, cl_uint wait_count, const cl_event* waits,
                                      cl_event* event) {
  return guarded([&] {
    Enqueue enqueue(checked(queue), wait_count, waits, event);
    enqueue.submit(CL_COMMAND_SVM_MEMCPY, svm_copy(enqueue, to, from, size), blocking);
  });
}

cl_int CL_API_CALL clEnqueueSVMMemFill(cl_command_queue queue, void* address, const void* pattern,
                                       size_t pattern_size, size_t size, cl_uint wait_count,
                                       const cl_event* waits, cl_event* event) {
  return guarded([&] {
    Enqueue enqueue(checked(queue), wait_count, waits, event);
    enqueue.submit(CL_COMMAND_SVM_MEMFILL, svm_fill(enqueue, address, pattern, pattern_size, size));
  });
}

cl_int CL_API_CALL clEnqueueSVMMap(cl_command_queue queue, cl_bool blocking, cl_map_flags flags,
                                   void* address, size_t size, cl_uint wait_count, const cl_event* waits,
                                   cl_event* event) {
  return guarded([&] {
    Enqueue enqueue(checked(queue), wait_count, waits, event);
    require_svm(enqueue.device());
    checked_host(address);
    check_map_flags(flags);
    require(size != 0, CL_INVALID_VALUE, "the size to map is zero");
    SharedMemory& memory = enqueue.context().shared_memory();
    size = std::min(size, memory.bytes_from(address));
    if (size != 0) memory.note_map(address, size);
    if (flags != CL_MAP_READ) note_written(address, size);
    enqueue.submit(CL_COMMAND_SVM_MAP, Prefetch{{{address, size}}, /*to_host=*/true}, blocking);
  });
}

cl_int CL_API_CALL clEnqueueSVMUnmap(cl_command_queue queue, void* address, cl_uint wait_count,
                                     const cl_event* waits, cl_event* event) {
  return guarded([&] {
    Enqueue enqueue(checked(queue), wait_count, waits, event);
    require_svm(enqueue.device());
    checked_host(address);
    enqueue.submit(CL_COMMAND_SVM_UNMAP,
                   Prefetch{{{address, enqueue.context().shared_memory().note_unmap(address)}}});
  });
}

cl_int CL_API_CALL clEnqueueSVMMigrateMem(cl_command_queue queue, cl_uint count, const void** addresses,
                                          const size_t* sizes, cl_mem_migration_flags flags,
                                          cl_uint wait_count, const cl_event* waits, cl_event* event) {
  return guarded([&] {
    Enqueue enqueue(checked(queue), wait_count, waits, event);
    require_svm(enqueue.device());
    require(count != 0 && addresses != nullptr, CL_INVALID_VALUE, "svm_pointers is null or empty");
    check_migration_flags(flags);
    Prefetch prefetch{.to_host = (flags & CL_MIGRATE_MEM_OBJECT_HOST) != 0};
    for (cl_uint i = 0; i < count; ++i) {
      checked_host(addresses[i]);
      const size_t capacity = enqueue.context().shared_memory().bytes_from(addresses[i]);
      require(sizes == nullptr || capacity == 0 || sizes[i] <= capacity, CL_INVALID_VALUE, "range ", i,
              " extends past the end of its SVM allocation");
      prefetch.ranges.emplace_back(
          addresses[i], sizes == nullptr || sizes[i] == 0 ? capacity : std::min(sizes[i], capacity));
    }
    enqueue.submit(CL_COMMAND_SVM_MIGRATE_MEM, std::move(prefetch));
  });
}

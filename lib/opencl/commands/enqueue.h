#pragma once

#include "opencl/api.h"

namespace weft {

/// The arguments that every clEnqueue* call has, validated: the queue, the wait list, and where to return the
/// event.
class Enqueue {
 public:
  Enqueue(Queue& queue, cl_uint wait_count, const cl_event* waits, cl_event* event);

  Context& context() const { return queue_.context(); }
  Device& device() const { return queue_.device(); }

  void also_wait_for(Ref<Event> event) { waits_.push_back(std::move(event)); }
  /// For the calls that the specification makes fail at once, and not through their event.
  void check_no_wait_has_failed() const;

  /// Returns the object, or throws CL_INVALID_CONTEXT unless it is in the queue's context.
  template <class T>
  T& own(T& object) const {
    require(&object.context() == &context(), CL_INVALID_CONTEXT, "a ", name_of(object.kind),
            " is not in the queue's context");
    return object;
  }
  Memory& buffer(cl_mem given) const { return own(checked_buffer(given)); }
  Image& image(cl_mem given) const {
    require_feature(device(), Feature::images, "images");
    return own(checked_image(given));
  }
  /// Checks that `size` bytes at `offset` lie within a buffer, and returns their location.
  Location range(cl_mem given, size_t offset, size_t size) const;

  /// If a region's pointer is to unified shared memory, checks its bounds, and returns its place in the
  /// buffer behind that memory, unless the host can access it directly.
  Location resolved(Location region, const Size3& size) const;

  /// Turns an operation into a task for the queue's device.
  Task prepare(Copy copy) const;
  Task prepare(Fill fill) const;
  template <class Operation>
  Task prepare(Operation operation) const {
    return device().prepare(std::move(operation));
  }

  /// Enqueues a Copy, a Fill, a Prefetch or a Launch.
  template <class Operation>
  void submit(cl_command_type type, Operation operation, cl_bool blocking = CL_FALSE) {
    submit(type, prepare(std::move(operation)), blocking);
  }
  /// Returns the command's event, which a launch may lack.
  Ref<Event> submit(cl_command_type type, Task task = {}, cl_bool blocking = CL_FALSE);
  void submit_parts(cl_command_type type, std::vector<CommandPart> parts);
  /// Enqueues a command whose only effect is to migrate the memory in `accesses`.
  void submit_migration(cl_command_type type, std::vector<MemoryAccess> accesses,
                        cl_bool blocking = CL_FALSE);
  /// Enqueues a map of a region, and returns the region's address in the host's copy.
  void* submit_map(cl_command_type type, const Location& place, const Size3& size, cl_map_flags flags,
                   cl_bool blocking);
  void submit_unmap(Memory& memory, const Mapping& mapping);

 private:
  Queue& queue_;
  std::vector<Ref<Event>> waits_;
  cl_event* event_;
};

// Each throws CL_INVALID_OPERATION if the memory object's flags forbid the access.
void check_host_reads(const Memory& memory);
void check_host_writes(const Memory& memory);
/// Also throws CL_INVALID_VALUE if the flags are invalid.
void check_host_maps(const Memory& memory, cl_map_flags flags);

/// Throws CL_INVALID_VALUE if the address is null.
Location checked_host(const void* address);
void check_map_flags(cl_map_flags flags);
void check_migration_flags(cl_mem_migration_flags flags);
/// Validates the pattern of a fill of `size` bytes at `offset`, and returns a copy of it.
Bytes checked_pattern(const void* pattern, size_t pattern_size, uintptr_t offset, size_t size);
/// Throws CL_MEM_COPY_OVERLAP if the source and the destination share a byte.
void check_no_overlap(const Copy& copy);

}  // namespace weft

#pragma once

#include "opencl/api.h"

namespace weft {

/// What every clEnqueue* shares: a queue, a wait list, and a place for the new event.
class Enqueue {
 public:
  Enqueue(Queue& queue, cl_uint wait_count, const cl_event* waits, cl_event* event);

  Context& context() const { return queue_.context(); }
  Device& device() const { return queue_.device(); }

  /// Each checks that the object is in the queue's context.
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
  /// The start of some bytes that must lie within a buffer.
  Place range(cl_mem given, size_t offset, size_t size) const;

  /// Takes a Copy, a Fill or a Launch.
  template <class Operation>
  void submit(cl_command_type type, Operation operation, cl_bool blocking = CL_FALSE) {
    submit(type, device().prepare(std::move(operation)), blocking);
  }
  void submit(cl_command_type type, Task task = {}, cl_bool blocking = CL_FALSE);
  /// Submits a command that only brings memory somewhere.
  void submit_migration(cl_command_type type, std::vector<Claim> claims, cl_bool blocking = CL_FALSE);
  /// Submits a map of a box, and returns its address in the host's copy.
  void* submit_map(cl_command_type type, const Place& place, const Size3& size, cl_map_flags flags,
                   cl_bool blocking);
  void submit_unmap(Memory& memory, const Mapping& mapping);

 private:
  Queue& queue_;
  std::vector<Ref<Event>> waits_;
  cl_event* event_;
};

// These check the flags of a memory object.
void check_host_reads(const Memory& memory);
void check_host_writes(const Memory& memory);

void check_map_flags(cl_map_flags flags);
void check_migration_flags(cl_mem_migration_flags flags);
/// A copy of a pattern that fills `size` bytes from `offset` on.
Bytes checked_pattern(const void* pattern, size_t pattern_size, uintptr_t offset, size_t size);
/// Throws if two boxes of the same size share a byte.
void check_no_overlap(const Copy& copy);

}  // namespace weft

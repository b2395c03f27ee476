#include "opencl/commands/transfers.h"

namespace weft {
namespace {

Size3 checked_region(const size_t* region) {
  require(region != nullptr && region[0] != 0 && region[1] != 0 && region[2] != 0, CL_INVALID_VALUE,
          "region is null, or has a side of zero");
  return {region[0], region[1], region[2]};
}

/// Returns a * b + c, or throws if that overflows.
size_t checked_sum(size_t a, size_t b, size_t c) {
  size_t result = 0;
  require(!__builtin_mul_overflow(a, b, &result) && !__builtin_add_overflow(result, c, &result),
          CL_INVALID_VALUE, "the rectangle is larger than the address space");
  return result;
}

/// Validates a rectangular region of the buffer or host memory that starts at `base`, and returns its
/// location. A pitch of zero means tightly packed.
Location rectangle(Location base, const size_t* origin, const Size3& size, size_t row_pitch,
                   size_t slice_pitch) {
  require(origin != nullptr, CL_INVALID_VALUE, "an origin is null");
  if (row_pitch == 0) row_pitch = size[0];
  const size_t least_slice = checked_sum(size[1], row_pitch, 0);
  if (slice_pitch == 0) slice_pitch = least_slice;
  require(row_pitch >= size[0], CL_INVALID_VALUE, "the row pitch ", row_pitch,
          " is less than the region's width, ", size[0]);
  require(slice_pitch >= least_slice && slice_pitch % row_pitch == 0, CL_INVALID_VALUE, "the slice pitch ",
          slice_pitch, " is less than ", least_slice, ", or not a multiple of the row pitch");

  const size_t first = checked_sum(origin[2], slice_pitch, checked_sum(origin[1], row_pitch, origin[0]));
  const size_t end = checked_sum(
      1, first, checked_sum(size[2] - 1, slice_pitch, checked_sum(size[1] - 1, row_pitch, size[0])));
  require(!base.memory || end <= base.memory->size(), CL_INVALID_VALUE, "the rectangle ends at byte ", end,
          ", outside the buffer");
  return {std::move(base.memory), base.offset + first, row_pitch, slice_pitch};
}

}  // namespace

Copy buffer_copy(const Enqueue& enqueue, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset,
                 size_t size) {
  Copy copy{enqueue.range(from, from_offset, size), enqueue.range(to, to_offset, size), {size, 1, 1}};
  check_no_overlap(copy);
  return copy;
}

Copy rectangle_copy(const Enqueue& enqueue, cl_mem from, cl_mem to, const size_t* from_origin,
                    const size_t* to_origin, const size_t* region, size_t from_row_pitch,
                    size_t from_slice_pitch, size_t to_row_pitch, size_t to_slice_pitch) {
  Memory& source = enqueue.buffer(from);
  Memory& target = enqueue.buffer(to);
  const Size3 size = checked_region(region);
  Copy copy{rectangle({source}, from_origin, size, from_row_pitch, from_slice_pitch),
            rectangle({target}, to_origin, size, to_row_pitch, to_slice_pitch), size};
  require(from != to ||
              (copy.from.row_pitch == copy.to.row_pitch && copy.from.slice_pitch == copy.to.slice_pitch),
          CL_INVALID_VALUE, "a copy within one buffer needs equal row pitches and equal slice pitches");
  check_no_overlap(copy);
  return copy;
}

Fill buffer_fill(const Enqueue& enqueue, cl_mem buffer, const void* pattern, size_t pattern_size,
                 size_t offset, size_t size) {
  return Fill{enqueue.range(buffer, offset, size),
              {size, 1, 1},
              checked_pattern(pattern, pattern_size, offset, size)};
}

}  // namespace weft

using namespace weft;

cl_int CL_API_CALL clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                                       size_t size, void* host, cl_uint wait_count, const cl_event* waits,
                                       cl_event* event) {
  return guarded([&] {
    Enqueue enqueue(checked(queue), wait_count, waits, event);
    Copy copy{enqueue.range(buffer, offset, size), checked_host(host), {size, 1, 1}};
    check_host_reads(*copy.from.memory);
    enqueue.submit(CL_COMMAND_READ_BUFFER, std::move(copy), blocking);
  });
}

cl_int CL_API_CALL clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                        size_t offset, size_t size, const void* host, cl_uint wait_count,
                                        const cl_event* waits, cl_event* event) {
  return guarded([&] {
    Enqueue enqueue(checked(queue), wait_count, waits, event);
    const Location target = enqueue.range(buffer, offset, size);
    check_host_writes(*target.memory);
    enqueue.submit(CL_COMMAND_WRITE_BUFFER, Copy{checked_host(host), target, {size, 1, 1}}, blocking);
  });
}

cl_int CL_API_CALL clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                                       size_t to_offset, size_t size, cl_uint wait_count,
                                       const cl_event* waits, cl_event* event) {
  return guarded([&] {
    Enqueue enqueue(checked(queue), wait_count, waits, event);
    enqueue.submit(CL_COMMAND_COPY_BUFFER, buffer_copy(enqueue, from, to, from_offset, to_offset, size));
  });
}

cl_int CL_API_CALL clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                           const size_t* buffer_origin, const size_t* host_origin,
                                           const size_t* region, size_t buffer_row_pitch,
                                           size_t buffer_slice_pitch, size_t host_row_pitch,
                                           size_t host_slice_pitch, void* host, cl_uint wait_count,
                                           const cl_event* waits, cl_event* event) {
  return guarded([&] {
    Enqueue enqueue(checked(queue), wait_count, waits, event);
    Memory& source = enqueue.buffer(buffer);
    const Size3 size = checked_region(region);
    Copy copy{rectangle({source}, buffer_origin, size, buffer_row_pitch, buffer_slice_pitch),
              rectangle(checked_host(host), host_origin, size, host_row_pitch, host_slice_pitch), size};
    check_host_reads(source);
    enqueue.submit(CL_COMMAND_READ_BUFFER_RECT, std::move(copy), blocking);
  });
}

cl_int CL_API_CALL clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                            const size_t* buffer_origin, const size_t* host_origin,
                                            const size_t* region, size_t buffer_row_pitch,
                                            size_t buffer_slice_pitch, size_t host_row_pitch,
                                            size_t host_slice_pitch, const void* host, cl_uint wait_count,
                                            const cl_event* waits, cl_event* event) {
  return guarded([&] {
    Enqueue enqueue(checked(queue), wait_count, waits, event);
    Memory& target = enqueue.buffer(buffer);
    const Size3 size = checked_region(region);
    Copy copy{rectangle(checked_host(host), host_origin, size, host_row_pitch, host_slice_pitch),
              rectangle({target}, buffer_origin, size, buffer_row_pitch, buffer_slice_pitch), size};
    check_host_writes(target);
    enqueue.submit(CL_COMMAND_WRITE_BUFFER_RECT, std::move(copy), blocking);
  });
}

cl_int CL_API_CALL clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem from, cl_mem to,
                                           const size_t* from_origin, const size_t* to_origin,
                                           const size_t* region, size_t from_row_pitch,
                                           size_t from_slice_pitch, size_t to_row_pitch,
                                           size_t to_slice_pitch, cl_uint wait_count, const cl_event* waits,
                                           cl_event* event) {
  return guarded([&] {
    Enqueue enqueue(checked(queue), wait_count, waits, event);
    enqueue.submit(CL_COMMAND_COPY_BUFFER_RECT,
                   rectangle_copy(enqueue, from, to, from_origin, to_origin, region, from_row_pitch,
                                  from_slice_pitch, to_row_pitch, to_slice_pitch));
  });
}

cl_int CL_API_CALL clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void* pattern,
                                       size_t pattern_size, size_t offset, size_t size, cl_uint wait_count,
                                       const cl_event* waits, cl_event* event) {
  return guarded([&] {
    Enqueue enqueue(checked(queue), wait_count, waits, event);
    enqueue.submit(CL_COMMAND_FILL_BUFFER, buffer_fill(enqueue, buffer, pattern, pattern_size, offset, size));
  });
}

void* CL_API_CALL clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                     cl_map_flags flags, size_t offset, size_t size, cl_uint wait_count,
                                     const cl_event* waits, cl_event* event, cl_int* status) {
  return guarded(status, [&] {
    Enqueue enqueue(checked(queue), wait_count, waits, event);
    const Location place = enqueue.range(buffer, offset, size);
    require(size != 0, CL_INVALID_VALUE, "the size to map is zero");
    check_host_maps(*place.memory, flags);
    return enqueue.submit_map(CL_COMMAND_MAP_BUFFER, place, {size, 1, 1}, flags, blocking);
  });
}

cl_int CL_API_CALL clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem memory, void* address,
                                           cl_uint wait_count, const cl_event* waits, cl_event* event) {
  return guarded([&] {
    Enqueue enqueue(checked(queue), wait_count, waits, event);
    Memory& mapped = enqueue.own(checked(memory));
    const std::optional<Mapping> mapping = mapped.remove_mapping(address);
    if (!mapping)
      fail(CL_INVALID_VALUE,
           "the pointer was not returned by a map of this memory object, or has been unmapped");
    enqueue.submit_unmap(mapped, *mapping);
  });
}

cl_int CL_API_CALL clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint count, const cl_mem* objects,
                                              cl_mem_migration_flags flags, cl_uint wait_count,
                                              const cl_event* waits, cl_event* event) {
  return guarded([&] {
    Enqueue enqueue(checked(queue), wait_count, waits, event);
    require(count != 0 && objects != nullptr, CL_INVALID_VALUE,
            "the list of memory objects is null or empty");
    const Intent intent =
        (flags & CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED) != 0 ? Intent::overwrite : Intent::read;
    DeviceMemory* target = (flags & CL_MIGRATE_MEM_OBJECT_HOST) != 0 ? nullptr : enqueue.device().memory();
    std::vector<MemoryAccess> accesses;
    for (cl_mem given : std::span(objects, count)) {
      Memory& memory = enqueue.own(checked(given));
      accesses.push_back({memory, 0, memory.size(), intent, target});
    }
    check_migration_flags(flags);
    enqueue.submit_migration(CL_COMMAND_MIGRATE_MEM_OBJECTS, std::move(accesses));
  });
}

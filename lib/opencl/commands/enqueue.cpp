#include "opencl/commands/enqueue.h"

#include "opencl/extensions/unified_allocations.h"
#include "support/settings.h"

namespace weft {
namespace {

constexpr size_t max_pattern_bytes = 128;

/// Iterates over the rows of a region, in the order of their addresses.
class Rows {
 public:
  Rows(const Location& place, const Size3& size) : place_(place), size_(size) {}

  bool done() const { return row_ == size_[1] * size_[2]; }
  void advance() { ++row_; }
  uintptr_t start() const { return start_of(row_); }
  uintptr_t end() const { return start() + size_[0]; }
  uintptr_t end_of_region() const { return start_of(size_[1] * size_[2] - 1) + size_[0]; }

 private:
  uintptr_t start_of(size_t row) const {
    return reinterpret_cast<uintptr_t>(place_.host_address()) + row % size_[1] * place_.row_pitch +
           row / size_[1] * place_.slice_pitch;
  }

  const Location& place_;
  const Size3& size_;
  size_t row_ = 0;
};

void check_mutable(const Memory* memory) {
  require(memory == nullptr || (memory->flags() & immutable_memory) == 0, CL_INVALID_OPERATION,
          "the command would write a memory object that was created with CL_MEM_IMMUTABLE_EXT");
}

}  // namespace

Enqueue::Enqueue(Queue& queue, cl_uint wait_count, const cl_event* waits, cl_event* event)
    : queue_(checked_host_queue(queue)), event_(event) {
  for (cl_event wait : checked_list(wait_count, waits, "the wait list", CL_INVALID_EVENT_WAIT_LIST))
    waits_.emplace_back(own(checked(wait, CL_INVALID_EVENT_WAIT_LIST)));
}

Location Enqueue::range(cl_mem given, size_t offset, size_t size) const {
  Memory& memory = buffer(given);
  require(offset <= memory.size() && size <= memory.size() - offset, CL_INVALID_VALUE, size,
          " bytes at offset ", offset, " do not fit in a buffer of ", memory.size(), " bytes");
  return {memory, offset};
}

Location Enqueue::resolved(Location region, const Size3& size) const {
  const auto found = region.memory ? std::nullopt : find_unified(context(), region.host_address());
  if (!found) return region;
  const size_t bytes = (size[2] - 1) * region.slice_pitch + (size[1] - 1) * region.row_pitch + size[0];
  require(bytes <= found->entry.size - found->offset, CL_INVALID_VALUE, "the range of ", bytes,
          " bytes extends past the end of its USM allocation");
  if (const Ref<Memory>& buffer = found->entry.buffer; buffer->migrates() || buffer->is_mapped()) {
    region.memory = buffer;
    region.offset = found->offset;
  }
  return region;
}

Task Enqueue::prepare(Copy copy) const {
  check_mutable(copy.to.memory.get());
  copy.from = resolved(std::move(copy.from), copy.size);
  copy.to = resolved(std::move(copy.to), copy.size);
  return device().prepare(std::move(copy));
}

Task Enqueue::prepare(Fill fill) const {
  check_mutable(fill.to.memory.get());
  fill.to = resolved(std::move(fill.to), fill.size);
  return device().prepare(std::move(fill));
}

void Enqueue::check_no_wait_has_failed() const {
  require(std::ranges::none_of(waits_, [](const Ref<Event>& wait) { return wait->status() < 0; }),
          CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "an event in the wait list has failed");
}

void Enqueue::submit_parts(cl_command_type type, std::vector<CommandPart> parts) {
  const Ref<Event> event = enqueue_in_parts(queue_, type, std::move(parts), waits_, event_ != nullptr);
  if (event_ != nullptr) *event_ = publish(event);
}

Ref<Event> Enqueue::submit(cl_command_type type, Task task, cl_bool blocking) {
  Ref<Event> event = queue_.enqueue({type, std::move(task), waits_, blocking != CL_FALSE, event_ != nullptr});
  if (blocking != CL_FALSE) {
    const cl_int status = event->wait();
    event->raise_unreported_failure();
    require(status == CL_COMPLETE, status, "the command, or one that it waited for, failed");
  }
  if (event_ != nullptr) *event_ = publish(event);
  return event;
}

void Enqueue::submit_migration(cl_command_type type, std::vector<MemoryAccess> accesses, cl_bool blocking) {
  std::erase_if(accesses, [](const MemoryAccess& access) { return !access.memory->migrates(); });
  // The empty `run` makes this a host task, which waits until the stream's earlier commands have finished
  // writing the memory.
  submit(type,
         accesses.empty()
             ? Task{}
             : Task{.run = [] {}, .placement = Placement::any_thread, .accesses = std::move(accesses)},
         blocking);
}

void* Enqueue::submit_map(cl_command_type type, const Location& place, const Size3& size, cl_map_flags flags,
                          cl_bool blocking) {
  const Intent intent = flags == CL_MAP_WRITE_INVALIDATE_REGION ? Intent::overwrite : Intent::read;
  submit_migration(type, {access_to_region(place, size, intent, nullptr)}, blocking);
  // Checks cannot tell which bytes the host goes on to write.
  for (size_t row = 0; settings().check && flags != CL_MAP_READ && row < size[1] * size[2]; ++row)
    note_written(place.host_address() + row % size[1] * place.row_pitch + row / size[1] * place.slice_pitch,
                 size[0]);
  place.memory->add_mapping({place.offset, size, place.row_pitch, place.slice_pitch, flags != CL_MAP_READ});
  return place.host_address();
}

void Enqueue::submit_unmap(Memory& memory, const Mapping& mapping) {
  if (!mapping.is_written || !memory.migrates()) return void(submit(CL_COMMAND_UNMAP_MEM_OBJECT));
  const Location box{memory, mapping.offset, mapping.row_pitch, mapping.slice_pitch};
  Task task = device().prepare(
      Copy{host_location(box.host_address(), box.row_pitch, box.slice_pitch), box, mapping.size});
  // The host's copy must stay valid, since other mappings may be open in the gaps between the rows. If only
  // the device's copy were, the next map would overwrite what the host has written there.
  for (MemoryAccess& access : task.accesses)
    if (access.intent == Intent::update) access.intent = Intent::mirror;
  submit(CL_COMMAND_UNMAP_MEM_OBJECT, std::move(task));
}

void check_host_maps(const Memory& memory, cl_map_flags flags) {
  check_map_flags(flags);
  if ((flags & CL_MAP_READ) != 0) check_host_reads(memory);
  if ((flags & ~CL_MAP_READ) != 0) check_host_writes(memory);
}

void check_host_reads(const Memory& memory) {
  require((memory.flags() & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)) == 0, CL_INVALID_OPERATION,
          "the memory object's flags forbid the host to read it");
}

void check_host_writes(const Memory& memory) {
  check_mutable(&memory);
  require((memory.flags() & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)) == 0, CL_INVALID_OPERATION,
          "the memory object's flags forbid the host to write it");
}

Location checked_host(const void* address) {
  require(address != nullptr, CL_INVALID_VALUE, "a pointer to the memory is null");
  return host_location(address);
}

void check_map_flags(cl_map_flags flags) {
  require(flags == CL_MAP_WRITE_INVALIDATE_REGION || (flags & ~(CL_MAP_READ | CL_MAP_WRITE)) == 0,
          CL_INVALID_VALUE,
          "map_flags has an unknown bit, or combines CL_MAP_WRITE_INVALIDATE_REGION with another flag");
}

void check_migration_flags(cl_mem_migration_flags flags) {
  require((flags & ~(CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED)) == 0,
          CL_INVALID_VALUE, "the migration flags have an unknown bit");
}

Bytes checked_pattern(const void* pattern, size_t pattern_size, uintptr_t offset, size_t size) {
  require(pattern != nullptr && std::has_single_bit(pattern_size) && pattern_size <= max_pattern_bytes,
          CL_INVALID_VALUE, "the pattern is null, or pattern_size is not a power of two up to ",
          max_pattern_bytes);
  require(offset % pattern_size == 0 && size % pattern_size == 0, CL_INVALID_VALUE,
          "the offset or the size of the fill is not a multiple of pattern_size");
  const auto* bytes = static_cast<const uint8_t*>(pattern);
  return {bytes, bytes + pattern_size};
}

void check_no_overlap(const Copy& copy) {
  Rows from(copy.from, copy.size);
  Rows to(copy.to, copy.size);
  if (from.end_of_region() <= to.start() || to.end_of_region() <= from.start()) return;
  while (!from.done() && !to.done()) {
    require(from.end() <= to.start() || to.end() <= from.start(), CL_MEM_COPY_OVERLAP,
            "the source and the destination of the copy overlap");
    (from.start() < to.start() ? from : to).advance();
  }
}

}  // namespace weft

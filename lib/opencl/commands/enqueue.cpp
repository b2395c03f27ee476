#include "opencl/commands/enqueue.h"

namespace weft {
namespace {

constexpr size_t max_pattern_bytes = 128;

/// Walks the rows of a box in the order of their addresses.
class Rows {
 public:
  Rows(const Place& place, const Size3& size) : place_(place), size_(size) {}

  bool done() const { return row_ == size_[1] * size_[2]; }
  void advance() { ++row_; }
  uintptr_t start() const { return start_of(row_); }
  uintptr_t end() const { return start() + size_[0]; }
  uintptr_t end_of_box() const { return start_of(size_[1] * size_[2] - 1) + size_[0]; }

 private:
  uintptr_t start_of(size_t row) const {
    return reinterpret_cast<uintptr_t>(place_.host_address()) + row % size_[1] * place_.row_pitch +
           row / size_[1] * place_.slice_pitch;
  }

  const Place& place_;
  const Size3& size_;
  size_t row_ = 0;
};

}  // namespace

Enqueue::Enqueue(Queue& queue, cl_uint wait_count, const cl_event* waits, cl_event* event)
    : queue_(checked_host_queue(queue)), event_(event) {
  for (cl_event wait : checked_list(wait_count, waits, "the wait list", CL_INVALID_EVENT_WAIT_LIST))
    waits_.emplace_back(own(checked(wait, CL_INVALID_EVENT_WAIT_LIST)));
}

Place Enqueue::range(cl_mem given, size_t offset, size_t size) const {
  Memory& memory = buffer(given);
  require(offset <= memory.size() && size <= memory.size() - offset, CL_INVALID_VALUE, size,
          " bytes at offset ", offset, " are outside a buffer of ", memory.size());
  return {memory, offset};
}

void Enqueue::submit(cl_command_type type, Task task, cl_bool blocking) {
  const Ref<Event> event =
      queue_.enqueue({type, std::move(task), waits_, blocking != CL_FALSE, event_ != nullptr});
  if (blocking != CL_FALSE) {
    const cl_int status = event->wait();
    event->raise_unreported_failure();
    require(status == CL_COMPLETE, status, "the command, or one that it waited for, failed");
  }
  if (event_ != nullptr) *event_ = publish(event);
}

void Enqueue::submit_migration(cl_command_type type, std::vector<Claim> claims, cl_bool blocking) {
  std::erase_if(claims, [](const Claim& claim) { return !claim.memory->migrates(); });
  if (claims.empty()) return submit(type, Task{}, blocking);
  // With a function for the host to run, it waits until the stream has written what it is to move.
  submit(type, Task{.run = [] {}, .placement = Placement::any_thread, .claims = std::move(claims)}, blocking);
}

void* Enqueue::submit_map(cl_command_type type, const Place& place, const Size3& size, cl_map_flags flags,
                          cl_bool blocking) {
  check_map_flags(flags);
  if ((flags & CL_MAP_READ) != 0) check_host_reads(*place.memory);
  if ((flags & ~CL_MAP_READ) != 0) check_host_writes(*place.memory);
  const Intent intent = flags == CL_MAP_WRITE_INVALIDATE_REGION ? Intent::overwrite : Intent::read;
  submit_migration(type, {claim_box(place, size, intent, nullptr)}, blocking);
  place.memory->add_mapping({place.offset, size, place.row_pitch, place.slice_pitch, flags != CL_MAP_READ});
  return place.host_address();
}

void Enqueue::submit_unmap(Memory& memory, const Mapping& mapping) {
  if (!mapping.is_written || !memory.migrates()) return submit(CL_COMMAND_UNMAP_MEM_OBJECT);
  const Place box{memory, mapping.offset, mapping.row_pitch, mapping.slice_pitch};
  Task task = device().prepare(
      Copy{host_place(box.host_address(), box.row_pitch, box.slice_pitch), box, mapping.size});
  // Other mappings may be open in the gaps between the rows. If the device became the only holder of those,
  // the next map would fetch over what the host has written there.
  for (Claim& claim : task.claims)
    if (claim.intent == Intent::update) claim.intent = Intent::mirror;
  submit(CL_COMMAND_UNMAP_MEM_OBJECT, std::move(task));
}

void check_host_reads(const Memory& memory) {
  require((memory.flags() & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)) == 0, CL_INVALID_OPERATION,
          "the memory object's flags forbid the host to read it");
}

void check_host_writes(const Memory& memory) {
  require((memory.flags() & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)) == 0, CL_INVALID_OPERATION,
          "the memory object's flags forbid the host to write it");
}

void check_map_flags(cl_map_flags flags) {
  require(flags == CL_MAP_WRITE_INVALIDATE_REGION || (flags & ~(CL_MAP_READ | CL_MAP_WRITE)) == 0,
          CL_INVALID_VALUE, "the map flags are unknown, or contradict each other");
}

void check_migration_flags(cl_mem_migration_flags flags) {
  require((flags & ~(CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED)) == 0,
          CL_INVALID_VALUE, "a migration flag is unknown");
}

Bytes checked_pattern(const void* pattern, size_t pattern_size, uintptr_t offset, size_t size) {
  require(pattern != nullptr && std::has_single_bit(pattern_size) && pattern_size <= max_pattern_bytes,
          CL_INVALID_VALUE, "a pattern's size is a power of two up to ", max_pattern_bytes);
  require(offset % pattern_size == 0 && size % pattern_size == 0, CL_INVALID_VALUE,
          "the start and the size are not multiples of the pattern's size");
  const auto* bytes = static_cast<const uint8_t*>(pattern);
  return {bytes, bytes + pattern_size};
}

void check_no_overlap(const Copy& copy) {
  Rows from(copy.from, copy.size);
  Rows to(copy.to, copy.size);
  if (from.end_of_box() <= to.start() || to.end_of_box() <= from.start()) return;
  while (!from.done() && !to.done()) {
    require(from.end() <= to.start() || to.end() <= from.start(), CL_MEM_COPY_OVERLAP,
            "the source and the target overlap");
    (from.start() < to.start() ? from : to).advance();
  }
}

}  // namespace weft

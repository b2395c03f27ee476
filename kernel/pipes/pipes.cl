// The functions that Clang calls for pipes. A pipe is a ring buffer, and no operation on it blocks: a
// reservation fails unless all its slots are ready. One kernel may read a pipe while another writes it.
#include "../groups/group.h"
#include "abi/pipe.h"

typedef global struct PipeHeader* Pipe;
/// The index of the reservation's first slot, plus one. Zero if the reservation failed.
typedef uint Reservation;

// Read-only and write-only pipes have the same mangling, so these cannot be overloads.
PURE Pipe __weft_recast_from_read_end(read_only pipe int);
PURE Pipe __weft_recast_from_write_end(write_only pipe int);
#define RING(verb) __weft_recast_from_##verb##_end(end)
DECLARE_ADDRESS_OF(reserve_id_t, reservation)
PURE reserve_id_t __weft_recast_to_reservation(global void*);

static reserve_id_t id_of(Reservation held) {
  return __weft_recast_to_reservation((global void*)(uintptr_t)held);
}
static Reservation reservation_of(reserve_id_t id) { return (uintptr_t)address_of(id); }

static global struct PipeSlot* slots_of(Pipe ring) { return (global struct PipeSlot*)(ring + 1); }

static uint index_in(Pipe ring, Reservation held, uint offset) {
  const uint first = held - 1, to_end = ring->capacity - first;
  return offset < to_end ? first + offset : offset - to_end;
}

static global uchar* packet_at(Pipe ring, Reservation held, uint offset, uint size) {
  return (global uchar*)(slots_of(ring) + ring->capacity) + (size_t)index_in(ring, held, offset) * size;
}

static bool are_ready(Pipe ring, ulong position, uint count, bool full) {
  const uint first = position % ring->capacity, turn = 2 * (position / ring->capacity) + full;
  for (uint i = 0; i < count; ++i) {
    const uint index = index_in(ring, first + 1, i);
    if (__atomic_load_n(&slots_of(ring)[index].turn, __ATOMIC_ACQUIRE) != turn + (index < first ? 2 : 0))
      return false;
  }
  return true;
}

static Reservation reserve(Pipe ring, uint count, bool to_read) {
  if (count == 0 || count > ring->capacity) return 0;
  global ulong* const counter = to_read ? &ring->reads : &ring->writes;
  ulong position = __atomic_load_n(counter, __ATOMIC_ACQUIRE);
  bool ready;
  // If the slots are not ready, the exchange leaves the counter as it is. That still confirms that `position`
  // was current, and that the slots were not just taken by another work-item.
  do ready = are_ready(ring, position, count, to_read);
  while (!__atomic_compare_exchange_n(counter, &position, position + (ready ? count : 0), false,
                                      __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE));
  if (!ready) return 0;
  const uint first = position % ring->capacity;
  slots_of(ring)[first].reserved = count;
  return first + 1;
}

static void commit(Pipe ring, Reservation held) {
  if (held == 0) return;
  const uint count = slots_of(ring)[held - 1].reserved;
  for (uint i = 0; i < count; ++i)
    __atomic_fetch_add(&slots_of(ring)[index_in(ring, held, i)].turn, 1, __ATOMIC_RELEASE);
}

static int move_packet(Pipe ring, Reservation held, uint offset, generic void* packet, uint size,
                       bool to_read) {
  if (held == 0 || offset >= slots_of(ring)[held - 1].reserved || size > ring->packet_bytes) return -1;
  global uchar* const place = packet_at(ring, held, offset, size);
  to_read ? __builtin_memcpy(packet, place, size) : __builtin_memcpy(place, packet, size);
  return 0;
}

static uint packets_in(Pipe ring) {
  const ulong reads = __atomic_load_n(&ring->reads, __ATOMIC_ACQUIRE);
  return min(__atomic_load_n(&ring->writes, __ATOMIC_RELAXED) - reads, (ulong)ring->capacity);
}

OVERLOAD bool is_valid_reserve_id(reserve_id_t id) { return reservation_of(id) != 0; }

// The first work-item of the work-group or sub-group reserves and commits for all of them.
#define DEFINE_FOR_GROUP(group, is_first, verb, End, to_read)                               \
  reserve_id_t __##group##_reserve_##verb##_pipe(End end, uint count, uint, uint) {         \
    return id_of(group##_broadcast(is_first ? reserve(RING(verb), count, to_read) : 0, 0)); \
  }                                                                                         \
  void __##group##_commit_##verb##_pipe(End end, reserve_id_t id, uint, uint) {             \
    group##_barrier(CLK_GLOBAL_MEM_FENCE);                                                  \
    if (is_first) commit(RING(verb), reservation_of(id));                                   \
  }

#define DEFINE_END(verb, suffix, End, to_read)                                                          \
  int __##verb##_pipe_2(End end, generic void* packet, uint size, uint) {                               \
    if (size > RING(verb)->packet_bytes) return -1;                                                     \
    const Reservation held = reserve(RING(verb), 1, to_read);                                           \
    const int status = move_packet(RING(verb), held, 0, packet, size, to_read);                         \
    commit(RING(verb), held);                                                                           \
    return status;                                                                                      \
  }                                                                                                     \
  int __##verb##_pipe_4(End end, reserve_id_t id, uint offset, generic void* packet, uint size, uint) { \
    return move_packet(RING(verb), reservation_of(id), offset, packet, size, to_read);                  \
  }                                                                                                     \
  reserve_id_t __reserve_##verb##_pipe(End end, uint count, uint, uint) {                               \
    return id_of(reserve(RING(verb), count, to_read));                                                  \
  }                                                                                                     \
  void __commit_##verb##_pipe(End end, reserve_id_t id, uint, uint) {                                   \
    commit(RING(verb), reservation_of(id));                                                             \
  }                                                                                                     \
  uint __get_pipe_num_packets_##suffix(End end, uint, uint) { return packets_in(RING(verb)); }          \
  uint __get_pipe_max_packets_##suffix(End end, uint, uint) { return RING(verb)->capacity; }            \
  DEFINE_FOR_GROUP(work_group, own_linear_id() == 0, verb, End, to_read)                                \
  DEFINE_FOR_GROUP(sub_group, __weft_lane() == 0, verb, End, to_read)

DEFINE_END(read, ro, read_only pipe int, true)
DEFINE_END(write, wo, write_only pipe int, false)

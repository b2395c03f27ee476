// Each of three work-groups runs on its own thread. `out[0]` becomes nonzero if a group sees a forbidden value.
#define SHARED global int* out, global int* data, global atomic_int* flags
#define GROUP get_group_id(0)
#define GLOBAL CLK_GLOBAL_MEM_FENCE
#define LOAD(flag, order) atomic_load_explicit(flags + flag, memory_order_##order, memory_scope_device)
#define STORE(flag, order) atomic_store_explicit(flags + flag, 1, memory_order_##order, memory_scope_device)
#define FENCE(order) atomic_work_item_fence(GLOBAL, memory_order_##order, memory_scope_device)

// Group 0 passes a message to group 1.
#define MESSAGE(name, publish, is_published, then) \
  kernel void name(SHARED) {                       \
    if (GROUP == 0) {                              \
      *data = 7;                                   \
      publish;                                     \
    } else if (GROUP == 1 && is_published) {       \
      then;                                        \
      *out = *data != 7;                           \
    }                                              \
  }
#define BARRIER(scope) work_group_barrier(GLOBAL, memory_scope_##scope)
#define LEGACY(function) function((global int*)flags)

MESSAGE(release_and_acquire, STORE(0, release), LOAD(0, acquire), )
MESSAGE(fences, (FENCE(release), STORE(0, relaxed)), LOAD(0, relaxed), FENCE(acquire))
MESSAGE(device_barriers, (BARRIER(device), STORE(0, relaxed)), LOAD(0, relaxed), BARRIER(device))
MESSAGE(legacy_fences, (write_mem_fence(GLOBAL), LEGACY(atomic_inc)), LEGACY(atomic_inc), read_mem_fence(GLOBAL))
MESSAGE(relaxed_message, STORE(0, relaxed), LOAD(0, relaxed), )

// The last group to finish adds up the others' results.
kernel void last_group(SHARED) {
  data[GROUP] = 1;
  mem_fence(GLOBAL);
  if (LEGACY(atomic_inc) != 2) return;
  mem_fence(GLOBAL);
  *out = data[0] + data[1] + data[2] != 3;
}

kernel void legacy_lock(SHARED) {
  if (atomic_cmpxchg((global int*)flags, 0, 1) != 0) return;
  ++*data;
  atomic_xchg((global int*)flags, 0);
}

kernel void flag_lock(SHARED) {
  if (atomic_flag_test_and_set((global atomic_flag*)flags)) return;
  ++*data;
  atomic_flag_clear((global atomic_flag*)flags);
}

// Dekker's mutual exclusion.
#define EXCLUSION(name, announce, is_contended) \
  kernel void name(SHARED) {                    \
    if (GROUP == 2) return;                     \
    announce;                                   \
    if (!is_contended) ++*data;                 \
  }
EXCLUSION(sequential_atomics, atomic_store(flags + GROUP, 1), atomic_load(flags + 1 - GROUP))
EXCLUSION(sequential_fences, (STORE(GROUP, relaxed), FENCE(seq_cst)), LOAD(1 - GROUP, relaxed))
EXCLUSION(unordered_exclusion, STORE(GROUP, release), LOAD(1 - GROUP, acquire))

// `data[g]` is the sum of what group g wrote, less what it read.
kernel void pipe_packets(SHARED, read_only pipe int from, write_only pipe int to) {
  for (int i = 1; i <= 3; ++i) {
    int packet = i << 4 * GROUP;
    if (GROUP != 0 && write_pipe(to, &packet) == 0) data[GROUP] += packet;
    if (GROUP != 2 && read_pipe(from, &packet) == 0) data[GROUP] -= packet;
    if (get_pipe_num_packets(from) > 2) *out = 1;
  }
}

kernel void pipe_reservations(SHARED, read_only pipe int from, write_only pipe int to) {
  for (int round = 1; round <= 2; ++round) {
    const reserve_id_t id = GROUP == 0 ? work_group_reserve_read_pipe(from, 2) : reserve_write_pipe(to, GROUP);
    if (!is_valid_reserve_id(id)) continue;
    for (int i = 0; i < (GROUP == 1 ? 1 : 2); ++i) {
      int packet = round + i << 4 * GROUP;
      if (GROUP == 0) read_pipe(from, id, i, &packet); else write_pipe(to, id, i, &packet);
      data[GROUP] += GROUP == 0 ? -packet : packet;
    }
    if (GROUP == 0) work_group_commit_read_pipe(from, id); else commit_write_pipe(to, id);
  }
}

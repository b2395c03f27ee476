// Starts oneTBB's threads. The application may use the same oneTBB, and may limit its threads.
#pragma once

#include <cstddef>

namespace weft {

/// The size of a worker's stack, unless the application started oneTBB with smaller ones.
inline constexpr size_t worker_stack_bytes = sizeof(void*) == 8 ? 4 << 20 : 2 << 20;

/// Registers an exit handler after which oneTBB's global limits are not read and no thread is added. It runs
/// before oneTBB's static destructors, which destroy those limits while commands may still be running.
void freeze_workers_at_exit();

/// Initialises oneTBB, without starting threads. Call it on the thread that enqueues a command: it takes the
/// dynamic linker's lock, which that thread already holds if it is in a library's constructor, so any other
/// thread would deadlock.
void prepare_workers();

/// Starts as many of oneTBB's threads as the current limit allows. Returns the number of threads that can
/// work together, including the caller.
size_t start_workers();

/// True in a child process that was forked after start_workers. The threads do not exist there, and oneTBB
/// starts no others.
bool workers_are_lost();

}  // namespace weft

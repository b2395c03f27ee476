// oneTBB's threads, which the application may be using and limiting too.
#pragma once

#include <cstddef>

namespace weft {

/// What a worker's stack holds, unless the application has started oneTBB with smaller ones.
inline constexpr size_t worker_stack_bytes = sizeof(void*) == 8 ? 4 << 20 : 2 << 20;

/// oneTBB's static destructors destroy its limits, while commands may still run. This registers an exit
/// handler that runs before them, after which the limits are not read and no thread is added.
void freeze_workers_at_exit();

/// Initialises oneTBB, without starting threads. It belongs on the thread that enqueues a command: it takes
/// the dynamic linker's lock, which that thread holds if it is in a library's constructor.
void prepare_workers();

/// Starts as many of oneTBB's threads as are allowed at present. Returns how many threads can work together,
/// with the caller.
size_t start_workers();

/// True in a child that was forked after start_workers. The threads are gone, and oneTBB starts no others.
bool workers_are_lost();

}  // namespace weft

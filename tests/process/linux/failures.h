// Injects failures by interposing the C library's functions for the whole process.
#pragma once

#include <atomic>

namespace weft::test::failures {

/// Each malloc decrements this, and fails if it was zero. A negative value turns that off.
inline std::atomic<long> allocations_left = -1;
inline std::atomic<bool> refuses_threads = false;
/// If set, the next write to a temporary file in the cache stops half-way and kills the process.
inline std::atomic<bool> dies_in_a_write = false;

}  // namespace weft::test::failures

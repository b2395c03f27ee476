// Makes calls to the system fail, by taking the place of the C library's functions in the whole process.
#pragma once

#include <atomic>

namespace weft::test::failures {

/// The allocation that finds it at zero fails.
inline std::atomic<long> allocations_left = -1;
inline std::atomic<bool> refuses_threads = false;
/// The next write to a draft in the cache stops half-way, and the process is killed.
inline std::atomic<bool> dies_in_a_write = false;

}  // namespace weft::test::failures

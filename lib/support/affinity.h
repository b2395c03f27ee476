// Which processors threads may run on, where that differs from what they inherit.
#pragma once

#include <set>

namespace weft {

/// By the operating system's numbers.
using Processors = std::set<unsigned>;

/// An OpenMP runtime that binds threads narrows the initial thread's affinity to its first place, often
/// before `main`. Its places make up the mask that the process started with, or what the user listed for it.
/// Returns `affinity` with the places of each runtime whose first place it contains. May take the dynamic
/// linker's lock.
Processors with_openmp_places(const Processors& affinity);

/// Sets the affinity that `start_thread` gives to threads, in place of their creator's. The first call
/// decides.
void set_driver_affinity(const Processors& processors);
bool has_driver_affinity();
/// Gives that affinity, if one is set, to the calling thread. Never allocates.
void adopt_driver_affinity();

}  // namespace weft

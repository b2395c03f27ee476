// The CPU affinity of the driver's threads, for when the affinity that they would inherit is too narrow.
#pragma once

#include <set>

namespace weft {

/// A set of logical processors, numbered as the operating system numbers them.
using Processors = std::set<unsigned>;

/// Returns `affinity` plus the places of each loaded OpenMP runtime whose first place it contains. A runtime
/// that binds threads narrows the initial thread's affinity to its first place, often before `main`. Its
/// places together are the mask that the process started with, or the list that the user gave. May take the
/// dynamic linker's lock.
Processors with_openmp_places(const Processors& affinity);

/// Sets the affinity that threads from `start_thread` get instead of their creator's. Only the first call has
/// an effect.
void set_driver_affinity(const Processors& processors);
bool has_driver_affinity();
/// Applies the driver's affinity to the calling thread, if one has been set. Never allocates.
void adopt_driver_affinity();

}  // namespace weft

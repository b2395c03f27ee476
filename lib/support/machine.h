// The machine's resources, and the limits that apply to this process.
#pragma once

#include <cstdint>

namespace weft {

/// Returns the most threads worth running: the CPU quota of the process's cgroups or job object, in
/// processors and rounded up, or fewer if its address-space limit cannot hold that many threads. UINT32_MAX
/// if there is no limit.
uint32_t processor_quota();

/// Returns the size of physical memory, capped by the process's cgroups, job object and address space.
uint64_t usable_memory_bytes();

/// Returns how much memory this process uses and does not share with other processes.
uint64_t private_resident_bytes();

/// Returns the processors' maximum clock frequency, or else their current one. Zero if neither is known.
uint32_t processor_megahertz();

}  // namespace weft

// What the operating system says of the machine, and of this process's share of it.
#pragma once

#include <cstdint>

namespace weft {

/// How many processors' worth of time the process's control groups or job allow, rounded up, or how many
/// threads the limit on its address space has room for. The most, if no limit.
uint32_t processor_quota();

/// The machine's memory, or what the control groups, the job or the limit on the address space allow if that
/// is less.
uint64_t usable_memory_bytes();

/// The memory that this process uses and shares with no other.
uint64_t private_resident_bytes();

/// The processors' highest frequency, or failing that their present one. Zero if the system knows neither.
uint32_t processor_megahertz();

}  // namespace weft

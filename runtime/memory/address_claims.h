#pragma once

#include <cstddef>
#include <cstdint>

namespace weft {

/// Gives a range of addresses to a device whose address space is its own, for as long as the process lives. A
/// pointer into the range then cannot also be the host's, or another device's. Returns false if it already
/// is.
bool claim_addresses(const void* device, uintptr_t start, size_t size);

}  // namespace weft

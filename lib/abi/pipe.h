// A pipe as kernels see it. kernel/pipes/ declares the same layout, and says how it is used.
#pragma once

#include <cstdint>

namespace weft {

/// It is followed by a PipeSlot for each packet, and then by the packets. A new pipe is all zeros, but for
/// its two sizes.
struct PipeHeader {
  alignas(64) uint64_t reads;
  alignas(64) uint64_t writes;
  alignas(64) uint32_t capacity;
  uint32_t packet_bytes;
};

struct PipeSlot {
  uint32_t turn;
  uint32_t reserved;
};

}  // namespace weft

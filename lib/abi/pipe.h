// A pipe as kernels see it. kernel/pipes/pipes.cl has the algorithm.
#pragma once

#include "abi/common.h"

WEFT_ABI_BEGIN

/// The start of a pipe. After it come a PipeSlot for each packet, and then the packets. In a new pipe,
/// everything is zero except `capacity` and `packet_bytes`.
struct PipeHeader {
  WEFT_ABI_ALIGNED(64) uint64_t reads;   ///< The number of packets ever reserved for reading.
  WEFT_ABI_ALIGNED(64) uint64_t writes;  ///< The number of packets ever reserved for writing.
  WEFT_ABI_ALIGNED(64) uint32_t capacity;
  uint32_t packet_bytes;
};
WEFT_ABI_SIZE(PipeHeader, 192);

struct PipeSlot {
  uint32_t turn;  ///< How often the slot has been written or read. It is odd while the slot holds a packet.
  uint32_t reserved;  ///< The length of the reservation that starts at this slot.
};
WEFT_ABI_SIZE(PipeSlot, 8);

WEFT_ABI_END

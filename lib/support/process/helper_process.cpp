#include "support/process/helper_process.h"

#include <algorithm>

namespace weft {

void HelperProcess::send(ByteView bytes, Deadline deadline) {
  while (!bytes.empty()) bytes = bytes.subspan(send_some(bytes, deadline));
}

Bytes HelperProcess::receive(uint64_t size, Deadline deadline) {
  // `size` may come from a corrupt reply, so the buffer grows only as data arrives.
  constexpr size_t growth_bytes = 1 << 20;
  Bytes bytes;
  for (size_t filled = 0; filled < size;) {
    bytes.resize(std::min<uint64_t>(size, filled + growth_bytes));
    filled += receive_some(std::span(bytes).subspan(filled), deadline);
  }
  return bytes;
}

}  // namespace weft

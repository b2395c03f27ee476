#pragma once

#include <cstring>

#include "abi/pipe.h"
#include "runtime/memory/memory.h"

namespace weft {

class Pipe : public Memory {
 public:
  Pipe(Context& context, MemoryRequest request, cl_uint packet_bytes, cl_uint capacity)
      : Memory(context, std::move(request), bytes_for(packet_bytes, capacity)),
        packet_bytes_(packet_bytes),
        capacity_(capacity) {
    acquire(nullptr, 0, size(), Intent::overwrite);
    std::memset(data(), 0, bytes_for(0, capacity));
    const PipeHeader header{.capacity = capacity, .packet_bytes = packet_bytes};
    std::memcpy(data(), &header, sizeof header);
  }

  static uint64_t bytes_for(cl_uint packet_bytes, cl_uint capacity) {
    return sizeof(PipeHeader) + (sizeof(PipeSlot) + uint64_t{packet_bytes}) * capacity;
  }

  cl_mem_object_type type() const override { return CL_MEM_OBJECT_PIPE; }
  cl_uint packet_bytes() const { return packet_bytes_; }
  cl_uint capacity() const { return capacity_; }

 private:
  cl_uint packet_bytes_;
  cl_uint capacity_;
};

}  // namespace weft

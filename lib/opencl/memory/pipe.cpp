#include "runtime/memory/pipe.h"

#include "opencl/info.h"

using namespace weft;

cl_mem CL_API_CALL clCreatePipe(cl_context context, cl_mem_flags flags, cl_uint packet_bytes,
                                cl_uint capacity, const cl_pipe_properties* properties, cl_int* status) {
  return guarded(status, [&] {
    constexpr cl_mem_flags only_flags = CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS;
    Context& owner = checked(context);
    uint32_t most_packet_bytes = 0;
    for (const Capabilities* device : require_feature(owner, Feature::pipes, "pipes"))
      most_packet_bytes = std::max(most_packet_bytes, device->pipes.packet_bytes);
    require((flags & ~only_flags) == 0, CL_INVALID_VALUE,
            "a pipe's only flags are CL_MEM_READ_WRITE and CL_MEM_HOST_NO_ACCESS");
    require(properties == nullptr, CL_INVALID_VALUE, "a pipe's properties must be null");
    require(packet_bytes != 0 && packet_bytes <= most_packet_bytes && capacity != 0, CL_INVALID_PIPE_SIZE,
            "a pipe must hold at least one packet, and the packet size must be from 1 to ", most_packet_bytes,
            " bytes");
    require(Pipe::bytes_for(packet_bytes, capacity) <= owner.max_allocation_bytes(),
            CL_MEM_OBJECT_ALLOCATION_FAILURE, "the pipe is larger than the largest allocation, of ",
            owner.max_allocation_bytes(), " bytes");
    return publish(make<Pipe>(owner, MemoryRequest{flags != 0 ? flags : only_flags}, packet_bytes, capacity));
  });
}

cl_int CL_API_CALL clGetPipeInfo(cl_mem memory, cl_pipe_info name, size_t capacity, void* value,
                                 size_t* size) {
  return guarded([&] {
    const Pipe& pipe = checked_pipe(memory);
    const InfoReply reply(capacity, value, size);
    switch (name) {
      case CL_PIPE_PACKET_SIZE: return reply.as<cl_uint>(pipe.packet_bytes());
      case CL_PIPE_MAX_PACKETS: return reply.as<cl_uint>(pipe.capacity());
      case CL_PIPE_PROPERTIES: return reply.list<cl_pipe_properties>({});
      default: InfoReply::unknown(name);
    }
  });
}

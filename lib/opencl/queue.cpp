#include "opencl/info.h"

namespace weft {
namespace {

constexpr cl_command_queue_properties host_flags =
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;

void check_flags(cl_command_queue_properties flags) {
  require((flags & ~(host_flags | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT)) == 0, CL_INVALID_VALUE,
          "a flag of the queue is unknown");
  if ((flags & ~host_flags) == 0) return;
  require(count_of(flags, CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 2, CL_INVALID_VALUE,
          "a queue on the device needs CL_QUEUE_ON_DEVICE, and must be out of order");
  fail(CL_INVALID_QUEUE_PROPERTIES, "the device has no queues of its own");
}

HandleTo<Queue> create_queue(cl_context context, cl_device_id device, cl_command_queue_properties flags,
                             const cl_queue_properties* properties) {
  Context& owner = checked(context);
  Device& target = checked(device);
  require(owner.has(target), CL_INVALID_DEVICE, "the device is not in the context");
  bool has_size = false;
  auto list =
      read_properties(properties, CL_INVALID_VALUE, [&](cl_queue_properties name, cl_queue_properties value) {
        require(name == CL_QUEUE_PROPERTIES || name == CL_QUEUE_SIZE, CL_INVALID_VALUE, "the property ", name,
                " is unknown");
        if (name == CL_QUEUE_PROPERTIES) flags = value;
        has_size |= name == CL_QUEUE_SIZE;
      });
  check_flags(flags);
  require(!has_size, CL_INVALID_VALUE, "only a queue on the device has a size");
  return publish(make<Queue>(owner, target, flags, std::move(list)));
}

void queue_info(const Queue& queue, cl_command_queue_info name, InfoReply reply) {
  switch (name) {
    case CL_QUEUE_CONTEXT: return reply.as<cl_context>(handle(queue.context()));
    case CL_QUEUE_DEVICE: return reply.as<cl_device_id>(handle(queue.device()));
    case CL_QUEUE_REFERENCE_COUNT: return reply.as<cl_uint>(queue.application_references());
    case CL_QUEUE_PROPERTIES: return reply.as<cl_command_queue_properties>(queue.flags());
    case CL_QUEUE_PROPERTIES_ARRAY: return reply.list<cl_queue_properties>(queue.properties());
    case CL_QUEUE_DEVICE_DEFAULT: return reply.as<cl_command_queue>(nullptr);
    case CL_QUEUE_SIZE: fail(CL_INVALID_COMMAND_QUEUE, "only a queue on the device has a size");
    default: InfoReply::unknown(name);
  }
}

}  // namespace
}  // namespace weft

using namespace weft;

cl_command_queue CL_API_CALL clCreateCommandQueue(cl_context context, cl_device_id device,
                                                  cl_command_queue_properties flags, cl_int* status) {
  return guarded(status, [&] { return create_queue(context, device, flags, nullptr); });
}

cl_command_queue CL_API_CALL clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                                const cl_queue_properties* properties,
                                                                cl_int* status) {
  return guarded(status, [&] { return create_queue(context, device, 0, properties); });
}

cl_int CL_API_CALL clRetainCommandQueue(cl_command_queue queue) { return retain(queue); }

cl_int CL_API_CALL clReleaseCommandQueue(cl_command_queue queue) { return release(queue); }

cl_int CL_API_CALL clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info name, size_t room,
                                         void* value, size_t* size) {
  return guarded([&] { queue_info(checked(queue), name, {room, value, size}); });
}

cl_int CL_API_CALL clSetCommandQueueProperty(cl_command_queue queue, cl_command_queue_properties, cl_bool,
                                             cl_command_queue_properties*) {
  return guarded([&] {
    checked(queue);
    fail(CL_INVALID_OPERATION, "since OpenCL 1.1, a queue's properties cannot change");
  });
}

/// Commands are submitted as they are enqueued.
cl_int CL_API_CALL clFlush(cl_command_queue queue) {
  return guarded([&] { checked(queue); });
}

cl_int CL_API_CALL clFinish(cl_command_queue queue) {
  return guarded([&] { Ref<Queue>(checked(queue))->finish(); });
}

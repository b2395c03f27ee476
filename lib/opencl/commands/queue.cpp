#include "opencl/extensions/extension.h"

namespace weft {
namespace {

constexpr cl_command_queue_properties host_flags =
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;

void check_flags(cl_command_queue_properties flags, const Device& device) {
  require((flags & ~(host_flags | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT)) == 0, CL_INVALID_VALUE,
          "CL_QUEUE_PROPERTIES has an unknown bit");
  if ((flags & ~host_flags) == 0) return;
  require(count_of(flags, CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 2, CL_INVALID_VALUE,
          "an on-device queue needs both CL_QUEUE_ON_DEVICE and CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE");
  require(device.has(Feature::device_enqueue), CL_INVALID_QUEUE_PROPERTIES,
          "the device does not support on-device queues");
}

HandleTo<Queue> create_queue(cl_context context, cl_device_id device, cl_command_queue_properties flags,
                             const cl_queue_properties* properties) {
  Context& owner = checked(context);
  Device& target = checked(device);
  require(owner.has(target), CL_INVALID_DEVICE, "the device is not in the context");
  bool has_hint = false;
  auto list =
      read_properties(properties, CL_INVALID_VALUE, [&](cl_queue_properties name, cl_queue_properties value) {
        if (name == CL_QUEUE_PROPERTIES) flags = value;
        if (name == CL_QUEUE_PROPERTIES || name == CL_QUEUE_SIZE) return;
        require(ask_extensions(&Extension::queue_property, name, value), CL_INVALID_VALUE, "the property ",
                name, " is unknown");
        has_hint = true;
      });
  check_flags(flags, target);
  const bool is_on_device = (flags & CL_QUEUE_ON_DEVICE) != 0;
  // CL_QUEUE_SIZE is only validated and reported. Every on-device queue has the maximum size.
  const auto size = property_in(list, CL_QUEUE_SIZE);
  require(is_on_device || !size, CL_INVALID_VALUE, "CL_QUEUE_SIZE is only for an on-device queue");
  const uint32_t most_bytes = target.capabilities().device_queues.bytes;
  require(size <= most_bytes, CL_INVALID_VALUE, "CL_QUEUE_SIZE is over the limit of ", most_bytes, " bytes");
  require(!is_on_device || !has_hint, CL_INVALID_QUEUE_PROPERTIES,
          "an on-device queue cannot have a priority or throttle hint");

  const Ref<Queue> queue = make<Queue>(owner, target, flags, std::move(list));
  if ((flags & CL_QUEUE_ON_DEVICE_DEFAULT) == 0) return publish(queue);
  queue->make_findable();  // Other threads can get its handle as soon as it is the default.
  return publish(owner.queues().make_default_if_none(*queue));
}

void queue_info(const Queue& queue, cl_command_queue_info name, InfoReply reply) {
  switch (name) {
    case CL_QUEUE_CONTEXT: return reply.as<cl_context>(handle(queue.context()));
    case CL_QUEUE_DEVICE: return reply.as<cl_device_id>(handle(queue.device()));
    case CL_QUEUE_REFERENCE_COUNT: return reply.as<cl_uint>(queue.application_references());
    case CL_QUEUE_PROPERTIES: return reply.as<cl_command_queue_properties>(queue.flags());
    case CL_QUEUE_PROPERTIES_ARRAY: return reply.list<cl_queue_properties>(queue.properties());
    case CL_QUEUE_DEVICE_DEFAULT:
      return reply.as<cl_command_queue>(handle(queue.context().queues().default_on(queue.device()).get()));
    case CL_QUEUE_SIZE:
      require(queue.is_on_device(), CL_INVALID_COMMAND_QUEUE, "CL_QUEUE_SIZE is only for an on-device queue");
      return reply.as<cl_uint>(property_in(queue.properties(), CL_QUEUE_SIZE)
                                   .value_or(queue.device().capabilities().device_queues.bytes));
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

cl_int CL_API_CALL clSetDefaultDeviceCommandQueue(cl_context context, cl_device_id device,
                                                  cl_command_queue queue) {
  return guarded([&] {
    Context& owner = checked(context);
    const Device& target = checked(device);
    require(owner.has(target), CL_INVALID_DEVICE, "the device is not in the context");
    require_feature(target, Feature::device_enqueue, "on-device queues");
    Queue& chosen = checked(queue);
    require(chosen.is_on_device() && &chosen.device() == &target && &chosen.context() == &owner,
            CL_INVALID_COMMAND_QUEUE, "the queue is not an on-device queue of that device and context");
    owner.queues().make_default(chosen);
  });
}

cl_int CL_API_CALL clRetainCommandQueue(cl_command_queue queue) { return retain(queue); }

cl_int CL_API_CALL clReleaseCommandQueue(cl_command_queue queue) { return release(queue); }

cl_int CL_API_CALL clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info name, size_t capacity,
                                         void* value, size_t* size) {
  return guarded([&] { queue_info(checked(queue), name, {capacity, value, size}); });
}

cl_int CL_API_CALL clSetCommandQueueProperty(cl_command_queue queue, cl_command_queue_properties flags,
                                             cl_bool enable, cl_command_queue_properties* previous) {
  return guarded([&] {
    const Ref<Queue> changed(checked_host_queue(checked(queue)));
    require((flags & ~host_flags) == 0, CL_INVALID_VALUE,
            "only profiling and the execution order can change");
    const cl_command_queue_properties before = changed->set_flags(flags, enable != CL_FALSE);
    if (previous != nullptr) *previous = before;
  });
}

cl_int CL_API_CALL clFlush(cl_command_queue queue) {
  return guarded([&] { checked_host_queue(checked(queue)).flush(); });
}

cl_int CL_API_CALL clFinish(cl_command_queue queue) {
  return guarded([&] { Ref<Queue>(checked_host_queue(checked(queue)))->finish(); });
}

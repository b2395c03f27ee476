#include <algorithm>

#include "opencl/info.h"

namespace weft {
namespace {

using ErrorCallback = void(CL_CALLBACK*)(const char* reason, const void* details, size_t size,
                                         void* user_data);

std::vector<cl_context_properties> read_context_properties(const cl_context_properties* list) {
  return read_properties(list, CL_INVALID_PROPERTY,
                         [](cl_context_properties name, cl_context_properties value) {
                           if (name == CL_CONTEXT_PLATFORM) {
                             checked(reinterpret_cast<cl_platform_id>(value));
                           } else {
                             require(name == CL_CONTEXT_INTEROP_USER_SYNC, CL_INVALID_PROPERTY,
                                     "the property ", name, " is unknown");
                             require(value == CL_TRUE || value == CL_FALSE, CL_INVALID_PROPERTY,
                                     "CL_CONTEXT_INTEROP_USER_SYNC is ", value, ", not CL_TRUE or CL_FALSE");
                           }
                         });
}

Context::Notify notifier(ErrorCallback callback, void* user_data) {
  check_callback(callback, user_data);
  if (callback == nullptr) return nullptr;
  return [=](const char* reason) { callback(reason, nullptr, 0, user_data); };
}

/// Returns the devices that start. If none does, throws the last one's error.
Devices start_available(const Devices& devices) {
  Devices started;
  for (const Ref<Device>& device : devices) {
    try {
      device->start();
      started.push_back(device);
    } catch (const Error&) {
      if (started.empty() && device == devices.back()) throw;
    }
  }
  return started;
}

void context_info(const Context& context, cl_context_info name, InfoReply reply) {
  switch (name) {
    case CL_CONTEXT_REFERENCE_COUNT: return reply.as<cl_uint>(context.application_references());
    case CL_CONTEXT_NUM_DEVICES: return reply.as<cl_uint>(context.devices().size());
    case CL_CONTEXT_DEVICES: return reply.devices(context.devices());
    case CL_CONTEXT_PROPERTIES: return reply.list<cl_context_properties>(context.properties());
    default: InfoReply::unknown(name);
  }
}

}  // namespace
}  // namespace weft

using namespace weft;

cl_context CL_API_CALL clCreateContext(const cl_context_properties* properties, cl_uint device_count,
                                       const cl_device_id* devices, ErrorCallback callback, void* user_data,
                                       cl_int* status) {
  return guarded(status, [&] {
    auto list = read_context_properties(properties);
    require(device_count != 0 && devices != nullptr, CL_INVALID_VALUE,
            "the list of devices is null or empty");
    Devices distinct;
    for (cl_device_id given : std::span(devices, device_count)) {
      const Ref<Device> device = checked(given);
      if (std::ranges::count(distinct, device) == 0) distinct.push_back(device);
    }
    for (const Ref<Device>& device : distinct) device->start();
    return publish(make<Context>(std::move(distinct), std::move(list), notifier(callback, user_data)));
  });
}

cl_context CL_API_CALL clCreateContextFromType(const cl_context_properties* properties, cl_device_type type,
                                               ErrorCallback callback, void* user_data, cl_int* status) {
  return guarded(status, [&] {
    auto list = read_context_properties(properties);
    Context::Notify notify = notifier(callback, user_data);
    return publish(
        make<Context>(start_available(Platform::devices_of_type(type)), std::move(list), std::move(notify)));
  });
}

cl_int CL_API_CALL clRetainContext(cl_context context) { return retain(context); }

cl_int CL_API_CALL clReleaseContext(cl_context context) { return release(context); }

cl_int CL_API_CALL clGetContextInfo(cl_context context, cl_context_info name, size_t capacity, void* value,
                                    size_t* size) {
  return guarded([&] { context_info(checked(context), name, {capacity, value, size}); });
}

cl_int CL_API_CALL clSetContextDestructorCallback(cl_context context,
                                                  void(CL_CALLBACK* callback)(cl_context, void*),
                                                  void* user_data) {
  return guarded([&] {
    Context& object = checked(context);
    require(callback != nullptr, CL_INVALID_VALUE, "the callback is null");
    object.on_destruction([=] { callback(context, user_data); });
  });
}

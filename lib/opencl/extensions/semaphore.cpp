#include <future>

#include "opencl/commands/enqueue.h"
#include "opencl/extensions/extension.h"
#include "opencl/extensions/external_semaphore.h"

namespace weft {
namespace {

using Semaphores = std::vector<Ref<Semaphore>>;

cl_semaphore_khr CL_API_CALL create_semaphore(cl_context context, const cl_properties* properties,
                                              cl_int* status) {
  return guarded(
      status,
      [&] {
        Context& owner = checked(context);
        auto list =
            read_properties(properties, CL_INVALID_PROPERTY, [](cl_properties name, cl_properties value) {
              require(name == CL_SEMAPHORE_TYPE_KHR || name == cl::semaphore_device_handle_list ||
                          is_external_semaphore_property(name),
                      CL_INVALID_PROPERTY, "the property ", name, " is unknown");
              require(name != CL_SEMAPHORE_TYPE_KHR || value == CL_SEMAPHORE_TYPE_BINARY_KHR,
                      CL_INVALID_PROPERTY, "the only type is CL_SEMAPHORE_TYPE_BINARY_KHR");
            });
        require(property_in(list, CL_SEMAPHORE_TYPE_KHR).has_value(), CL_INVALID_VALUE,
                "CL_SEMAPHORE_TYPE_KHR is missing");
        const Devices listed = devices_in_property(list, cl::semaphore_device_handle_list, owner);
        const Devices& devices = listed.empty() ? owner.devices() : listed;
        require(devices.size() == 1, listed.empty() ? CL_INVALID_PROPERTY : CL_INVALID_DEVICE,
                "a semaphore is for one device, which CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR must name");
        auto external = create_external_semaphore(*devices.front(), list);
        return publish(make<Semaphore>(owner, *devices.front(), std::move(list), std::move(external)));
      },
      "clCreateSemaphoreWithPropertiesKHR");
}

cl_int CL_API_CALL retain_semaphore(cl_semaphore_khr semaphore) {
  return retain(semaphore, "clRetainSemaphoreKHR");
}

cl_int CL_API_CALL release_semaphore(cl_semaphore_khr semaphore) {
  return release(semaphore, "clReleaseSemaphoreKHR");
}

Semaphores checked_semaphores(const Enqueue& enqueue, cl_uint count, const cl_semaphore_khr* handles) {
  require(count != 0 && handles != nullptr, CL_INVALID_VALUE, "the list of semaphores is null or empty");
  Semaphores semaphores;
  for (cl_semaphore_khr given : std::span(handles, count)) {
    Semaphore& semaphore = checked(given);
    require(&semaphore.device() == &enqueue.device(), CL_INVALID_COMMAND_QUEUE,
            "a semaphore is for another device than the queue's");
    semaphores.emplace_back(enqueue.own(semaphore));
  }
  enqueue.check_no_wait_has_failed();
  return semaphores;
}

bool is_external(const Ref<Semaphore>& semaphore) { return semaphore->external() != nullptr; }

void change(const Semaphores& semaphores, bool signals, Stream* stream) {
  for (const Ref<Semaphore>& semaphore : semaphores) {
    if (ExternalSemaphore* external = semaphore->external())
      signals ? external->signal(*stream) : external->wait(*stream);
    semaphore->set_signalled(signals);
  }
}

/// Enqueues a wait or a signal. Another API may use an external semaphore only once the device has been given
/// that command, so this then blocks until the command has been issued, or has failed.
Ref<Event> submit_change(Enqueue& enqueue, const Semaphores& semaphores, bool signals) {
  const cl_command_type type = signals ? CL_COMMAND_SEMAPHORE_SIGNAL_KHR : CL_COMMAND_SEMAPHORE_WAIT_KHR;
  if (std::ranges::none_of(semaphores, is_external))
    return enqueue.submit(type, Task{.run = [=] { change(semaphores, signals, nullptr); }});

  // If an event in the wait list fails, the release of the task breaks the promise.
  auto promise = std::make_shared<std::promise<void>>();
  const std::future<void> is_issued = promise->get_future();
  Ref<Event> event =
      enqueue.submit(type, Task{.issue = [=, promise = std::move(promise)](Stream& stream) {
                       const std::shared_ptr<void> afterwards(nullptr, [&](void*) { promise->set_value(); });
                       change(semaphores, signals, &stream);
                     }});
  // A command that is awaited ends as soon as it can, which releases its task.
  if (is_issued.wait_for(std::chrono::seconds(0)) != std::future_status::ready) event->observe();
  is_issued.wait();
  return event;
}

cl_int CL_API_CALL enqueue_wait(cl_command_queue queue, cl_uint count, const cl_semaphore_khr* handles,
                                const cl_ulong* /*payloads*/, cl_uint wait_count, const cl_event* waits,
                                cl_event* event) {
  return guarded(
      [&] {
        Enqueue enqueue(checked(queue), wait_count, waits, event);
        const Semaphores semaphores = checked_semaphores(enqueue, count, handles);
        for (const Ref<Semaphore>& semaphore : semaphores)
          if (!is_external(semaphore)) enqueue.also_wait_for(semaphore->next_gate());
        submit_change(enqueue, semaphores, /*signals=*/false);
      },
      "clEnqueueWaitSemaphoresKHR");
}

cl_int CL_API_CALL enqueue_signal(cl_command_queue queue, cl_uint count, const cl_semaphore_khr* handles,
                                  const cl_ulong* /*payloads*/, cl_uint wait_count, const cl_event* waits,
                                  cl_event* event) {
  return guarded(
      [&] {
        Enqueue enqueue(checked(queue), wait_count, waits, event);
        Semaphores semaphores = checked_semaphores(enqueue, count, handles);
        const Ref<Event> signal = submit_change(enqueue, semaphores, /*signals=*/true);
        std::erase_if(semaphores, is_external);
        if (semaphores.empty()) return;
        signal->when(CL_COMPLETE, [semaphores](cl_int status) {
          for (const Ref<Semaphore>& semaphore : semaphores) semaphore->open_gate(status);
        });
      },
      "clEnqueueSignalSemaphoresKHR");
}

void semaphore_info(const Semaphore& semaphore, cl_uint name, InfoReply reply) {
  switch (name) {
    case CL_SEMAPHORE_CONTEXT_KHR: return reply.as<cl_context>(handle(semaphore.context()));
    case CL_SEMAPHORE_REFERENCE_COUNT_KHR: return reply.as<cl_uint>(semaphore.application_references());
    case CL_SEMAPHORE_PROPERTIES_KHR: return reply.list<cl_properties>(semaphore.properties());
    case CL_SEMAPHORE_TYPE_KHR: return reply.as<cl_uint>(CL_SEMAPHORE_TYPE_BINARY_KHR);
    case CL_SEMAPHORE_PAYLOAD_KHR: return reply.as<cl_ulong>(semaphore.is_signalled() ? 1 : 0);
    case cl::semaphore_device_handle_list: return reply.as<cl_device_id>(handle(semaphore.device()));
    case CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR: return reply.list<cl_uint>(export_types_of(semaphore));
    case cl::semaphore_exportable: return reply.as<cl_bool>(!export_types_of(semaphore).empty());
    default: InfoReply::unknown(name);
  }
}

cl_int CL_API_CALL get_semaphore_info(cl_semaphore_khr semaphore, cl_uint name, size_t capacity, void* value,
                                      size_t* size) {
  return guarded([&] { semaphore_info(checked(semaphore), name, {capacity, value, size}); },
                 "clGetSemaphoreInfoKHR");
}

}  // namespace

Extension semaphore_extension() {
  const auto platform_info = [](cl_platform_info name, InfoReply reply) {
    return answer_if<cl_uint>(name == CL_PLATFORM_SEMAPHORE_TYPES_KHR, reply, CL_SEMAPHORE_TYPE_BINARY_KHR);
  };
  const auto device_info = [](const Device&, cl_device_info name, InfoReply reply) {
    return answer_if<cl_uint>(name == CL_DEVICE_SEMAPHORE_TYPES_KHR, reply, CL_SEMAPHORE_TYPE_BINARY_KHR);
  };
  return {.name = "cl_khr_semaphore",
          .functions = {{"clCreateSemaphoreWithPropertiesKHR", create_semaphore},
                        {"clRetainSemaphoreKHR", retain_semaphore},
                        {"clReleaseSemaphoreKHR", release_semaphore},
                        {"clEnqueueWaitSemaphoresKHR", enqueue_wait},
                        {"clEnqueueSignalSemaphoresKHR", enqueue_signal},
                        {"clGetSemaphoreInfoKHR", get_semaphore_info}},
          .platform_info = platform_info,
          .device_info = device_info};
}

}  // namespace weft

// Events, markers and barriers.
#include "opencl/commands/enqueue.h"
#include "opencl/info.h"

namespace weft {
namespace {

void event_info(Event& event, cl_event_info name, InfoReply reply) {
  switch (name) {
    case CL_EVENT_COMMAND_QUEUE:
      return reply.as<cl_command_queue>(handle(event.spans_queues() ? nullptr : event.queue()));
    case CL_EVENT_CONTEXT: return reply.as<cl_context>(handle(event.context()));
    case CL_EVENT_COMMAND_TYPE: return reply.as<cl_command_type>(event.type());
    case CL_EVENT_COMMAND_EXECUTION_STATUS: return reply.as<cl_int>(event.observe());
    case CL_EVENT_REFERENCE_COUNT: return reply.as<cl_uint>(event.application_references());
    default: InfoReply::unknown(name);
  }
}

void profiling_info(Event& event, cl_profiling_info name, InfoReply reply) {
  require(event.reports_times(), CL_PROFILING_INFO_NOT_AVAILABLE,
          "the event is a user event, or was enqueued without CL_QUEUE_PROFILING_ENABLE");
  require(event.observe() == CL_COMPLETE, CL_PROFILING_INFO_NOT_AVAILABLE, "the command is not complete");
  switch (name) {
    case CL_PROFILING_COMMAND_QUEUED: return reply.as<cl_ulong>(event.times().queued);
    case CL_PROFILING_COMMAND_SUBMIT: return reply.as<cl_ulong>(event.times().submitted);
    case CL_PROFILING_COMMAND_START: return reply.as<cl_ulong>(event.times().started);
    case CL_PROFILING_COMMAND_END:
    case CL_PROFILING_COMMAND_COMPLETE: return reply.as<cl_ulong>(event.times().ended);
    default: InfoReply::unknown(name);
  }
}

std::vector<Ref<Event>> checked_events(cl_uint count, const cl_event* list) {
  require(count != 0 && list != nullptr, CL_INVALID_VALUE, "the list of events is null or empty");
  std::vector<Ref<Event>> events;
  for (cl_event event : std::span(list, count)) {
    events.emplace_back(checked(event));
    require(&events.back()->context() == &events.front()->context(), CL_INVALID_CONTEXT,
            "the events are in different contexts");
  }
  return events;
}

}  // namespace
}  // namespace weft

using namespace weft;

cl_event CL_API_CALL clCreateUserEvent(cl_context context, cl_int* status) {
  return guarded(status, [&] { return publish(make<Event>(checked(context))); });
}

cl_int CL_API_CALL clSetUserEventStatus(cl_event event, cl_int status) {
  return guarded([&] {
    Event& user_event = checked(event);
    require(user_event.queue() == nullptr, CL_INVALID_EVENT, "the event is not a user event");
    require(status <= CL_COMPLETE, CL_INVALID_VALUE, "the status must be CL_COMPLETE or negative");
    require(user_event.set_user_status(status), CL_INVALID_OPERATION,
            "the user event's status has already been set");
  });
}

cl_int CL_API_CALL clRetainEvent(cl_event event) { return retain(event); }

cl_int CL_API_CALL clReleaseEvent(cl_event event) { return release(event); }

cl_int CL_API_CALL clWaitForEvents(cl_uint count, const cl_event* events) {
  return guarded([&] {
    cl_int worst = CL_COMPLETE;
    const std::vector<Ref<Event>> awaited = checked_events(count, events);
    for (const Ref<Event>& event : awaited) {
      event->wait();
      worst = std::min(worst, event->observe());
    }
    require(worst == CL_COMPLETE, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
            "an event ended with the status ", worst);
    for (const Ref<Event>& event : awaited) event->raise_unreported_failure();
  });
}

cl_int CL_API_CALL clSetEventCallback(cl_event event, cl_int status,
                                      void(CL_CALLBACK* callback)(cl_event, cl_int, void*), void* user_data) {
  return guarded([&] {
    const Ref<Event> object = checked(event);
    require(callback != nullptr, CL_INVALID_VALUE, "the callback is null");
    require(status == CL_SUBMITTED || status == CL_RUNNING || status == CL_COMPLETE, CL_INVALID_VALUE,
            "the callback type ", status, " is not CL_SUBMITTED, CL_RUNNING or CL_COMPLETE");
    object->when(status, [=](cl_int reached) { callback(event, reached, user_data); });
  });
}

cl_int CL_API_CALL clGetEventInfo(cl_event event, cl_event_info name, size_t capacity, void* value,
                                  size_t* size) {
  return guarded([&] { event_info(checked(event), name, {capacity, value, size}); });
}

cl_int CL_API_CALL clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t capacity,
                                           void* value, size_t* size) {
  return guarded([&] { profiling_info(checked(event), name, {capacity, value, size}); });
}

cl_int CL_API_CALL clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint wait_count,
                                               const cl_event* waits, cl_event* event) {
  return guarded([&] { Enqueue(checked(queue), wait_count, waits, event).submit(CL_COMMAND_MARKER); });
}

cl_int CL_API_CALL clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint wait_count,
                                                const cl_event* waits, cl_event* event) {
  return guarded([&] { Enqueue(checked(queue), wait_count, waits, event).submit(CL_COMMAND_BARRIER); });
}

cl_int CL_API_CALL clEnqueueMarker(cl_command_queue queue, cl_event* event) {
  return guarded([&] {
    Enqueue enqueue(checked(queue), 0, nullptr, event);
    require(event != nullptr, CL_INVALID_VALUE, "the event pointer is null");
    enqueue.submit(CL_COMMAND_MARKER);
  });
}

cl_int CL_API_CALL clEnqueueBarrier(cl_command_queue queue) {
  return guarded([&] { Enqueue(checked(queue), 0, nullptr, nullptr).submit(CL_COMMAND_BARRIER); });
}

cl_int CL_API_CALL clEnqueueWaitForEvents(cl_command_queue queue, cl_uint count, const cl_event* events) {
  return guarded([&] {
    Queue& target = checked(queue);
    checked_events(count, events);
    Enqueue(target, count, events, nullptr).submit(CL_COMMAND_BARRIER);
  });
}

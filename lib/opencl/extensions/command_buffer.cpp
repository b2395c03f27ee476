#include "opencl/extensions/command_buffer.h"

#include "opencl/commands/transfers.h"
#include "opencl/programs/kernel.h"

namespace weft {
namespace {

using cl::CommandBufferHandle;
using cl::MutableCommandHandle;
using cl::SyncPoint;

CommandBufferHandle CL_API_CALL create_command_buffer(cl_uint queue_count, const cl_command_queue* queues,
                                                      const cl_properties* properties, cl_int* status) {
  return guarded(
      status,
      [&] {
        require(queue_count == 1 && queues != nullptr, CL_INVALID_VALUE,
                "Weft supports exactly one queue for a command buffer");
        Queue& queue = checked_host_queue(checked(*queues));
        cl_bitfield flags = 0;
        auto list =
            read_properties(properties, CL_INVALID_VALUE, [&](cl_properties name, cl_properties value) {
              const bool is_flags = name == cl::command_buffer_flags;
              require(is_flags || name == cl::command_buffer_mutable_dispatch_asserts, CL_INVALID_VALUE,
                      "the property ", name, " is unknown");
              const cl_bitfield known = is_flags
                                            ? cl::command_buffer_simultaneous_use | cl::command_buffer_mutable
                                            : cl::mutable_dispatch_assert_no_additional_work_groups;
              require((value & ~known) == 0, CL_INVALID_VALUE, "the property ", name, " has an unknown bit");
              if (is_flags) flags = value;
            });
        return publish(make<CommandBuffer>(queue, flags, std::move(list)));
      },
      "clCreateCommandBufferKHR");
}

cl_int CL_API_CALL retain_command_buffer(CommandBufferHandle buffer) {
  return retain(buffer, "clRetainCommandBufferKHR");
}

cl_int CL_API_CALL release_command_buffer(CommandBufferHandle buffer) {
  return release(buffer, "clReleaseCommandBufferKHR");
}

cl_int CL_API_CALL finalize_command_buffer(CommandBufferHandle buffer) {
  return guarded([&] { checked(buffer).finalize(); }, "clFinalizeCommandBufferKHR");
}

cl_int CL_API_CALL enqueue_command_buffer(cl_uint queue_count, const cl_command_queue* queues,
                                          CommandBufferHandle buffer, cl_uint wait_count,
                                          const cl_event* waits, cl_event* event) {
  return guarded(
      [&] {
        CommandBuffer& commands = checked(buffer);
        require(checked_list(queue_count, queues, "the queues").size() <= 1, CL_INVALID_VALUE,
                "Weft supports exactly one queue for a command buffer");
        Enqueue enqueue(queue_count != 0 ? checked(*queues) : commands.queue(), wait_count, waits, event);
        enqueue.own(commands);
        require(&enqueue.device() == &commands.queue().device(), CL_INVALID_DEVICE,
                "the commands were recorded for another device");
        enqueue.submit(cl::command_command_buffer, commands.replay());
      },
      "clEnqueueCommandBufferKHR");
}

/// Validates the arguments that every clCommand* function has, and calls `add(buffer, enqueue)`, which
/// records the command and returns its index. The command's sync point is that index plus one.
template <class Add>
void record_command(CommandBufferHandle buffer, cl_command_queue queue, cl_uint wait_count,
                    const SyncPoint* waits, SyncPoint* point, const Add& add) {
  CommandBuffer& commands = checked(buffer);
  require(queue == nullptr, CL_INVALID_COMMAND_QUEUE,
          "command_queue must be null, since a command buffer has only one queue");
  require(!commands.is_finalized(), CL_INVALID_OPERATION, "the command buffer has been finalized");
  for (const SyncPoint wait :
       checked_list(wait_count, waits, "the wait list", cl::invalid_sync_point_wait_list))
    require(wait != 0 && wait <= commands.size(), cl::invalid_sync_point_wait_list, "there is no sync point ",
            wait);
  const size_t index = add(commands, Enqueue(commands.queue(), 0, nullptr, nullptr));
  if (point != nullptr) *point = index + 1;
}

template <auto Describe>
struct Recorder;

/// Generates a clCommand* entry point from `Describe`, which validates that command's own arguments and
/// returns a Copy, a Fill or a Task.
template <class Operation, class... Arguments, Operation (*Describe)(const Enqueue&, Arguments...)>
struct Recorder<Describe> {
  static cl_int CL_API_CALL record(CommandBufferHandle buffer, cl_command_queue queue,
                                   const cl_properties* properties, Arguments... arguments,
                                   cl_uint wait_count, const SyncPoint* waits, SyncPoint* point,
                                   MutableCommandHandle* command) {
    const auto add = [&](CommandBuffer& commands, const Enqueue& enqueue) {
      require(properties == nullptr || *properties == 0, CL_INVALID_VALUE,
              "properties must be null or empty, except in clCommandNDRangeKernelKHR");
      require(command == nullptr, CL_INVALID_VALUE,
              "mutable_handle must be null, except in clCommandNDRangeKernelKHR");
      if constexpr (std::is_same_v<Operation, Task>)
        return commands.record(Describe(enqueue, arguments...));
      else
        return commands.record(enqueue.prepare(Describe(enqueue, arguments...)));
    };
    return guarded([&] { record_command(buffer, queue, wait_count, waits, point, add); },
                   "recording a command");
  }
};

Task recorded_barrier(const Enqueue&) { return {}; }

bool asserts_group_count(const std::vector<cl_properties>& list, cl_properties name) {
  return property_in(list, name).value_or(0) != 0;
}

cl_int CL_API_CALL record_launch(CommandBufferHandle buffer, cl_command_queue queue,
                                 const cl_properties* properties, cl_kernel kernel, cl_uint dimensions,
                                 const size_t* offset, const size_t* global, const size_t* local,
                                 cl_uint wait_count, const SyncPoint* waits, SyncPoint* point,
                                 MutableCommandHandle* command) {
  const auto add = [&](CommandBuffer& commands, const Enqueue& enqueue) {
    Kernel& code = enqueue.own(checked(kernel));
    cl_bitfield fields = mutable_dispatch_fields;
    auto list = read_properties(properties, CL_INVALID_VALUE, [&](cl_properties name, cl_properties value) {
      const bool is_fields = name == cl::mutable_dispatch_updatable_fields;
      require(is_fields || name == cl::mutable_dispatch_asserts, CL_INVALID_VALUE, "the property ", name,
              " is unknown");
      require((value & ~(is_fields ? mutable_dispatch_fields
                                   : cl::mutable_dispatch_assert_no_additional_work_groups)) == 0,
              CL_INVALID_VALUE, "the property ", name, " has an unknown bit");
      if (is_fields) fields = value;
    });
    const bool is_asserted = asserts_group_count(list, cl::mutable_dispatch_asserts);
    require(local != nullptr ||
                (!is_asserted &&
                 !asserts_group_count(commands.properties(), cl::command_buffer_mutable_dispatch_asserts)),
            is_asserted ? CL_INVALID_VALUE : CL_INVALID_OPERATION,
            "CL_MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR needs a local size");
    const bool may_get_arguments = (commands.flags() & cl::command_buffer_mutable) != 0 &&
                                   (fields & cl::mutable_dispatch_arguments) != 0;
    require(may_get_arguments || code.has_all_arguments(), CL_INVALID_KERNEL_ARGS, "an argument of '",
            code.signature().name, "' is not set");

    const size_t index =
        commands.record(RecordedLaunch{make<Kernel>(code), read_range(dimensions, offset, global, local)});
    const auto made = make<MutableCommand>(commands, index, code, fields, std::move(list));
    commands.adopt(*made);
    if (command != nullptr) *command = handle(*made);
    return index;
  };
  return guarded([&] { record_command(buffer, queue, wait_count, waits, point, add); },
                 "clCommandNDRangeKernelKHR");
}

void command_buffer_info(const CommandBuffer& buffer, cl_uint name, InfoReply reply) {
  switch (name) {
    case cl::command_buffer_queues: return reply.as<cl_command_queue>(handle(buffer.queue()));
    case cl::command_buffer_num_queues: return reply.as<cl_uint>(1);
    case cl::command_buffer_reference_count: return reply.as<cl_uint>(buffer.application_references());
    case cl::command_buffer_properties_array: return reply.list<cl_properties>(buffer.properties());
    case cl::command_buffer_context: return reply.as<cl_context>(handle(buffer.context()));
    case cl::command_buffer_state:
      return reply.as<cl_uint>(buffer.is_executable()  ? cl::command_buffer_state_executable
                               : buffer.is_finalized() ? cl::command_buffer_state_finalized
                                                       : cl::command_buffer_state_recording);
    default: InfoReply::unknown(name);
  }
}

cl_int CL_API_CALL get_command_buffer_info(CommandBufferHandle buffer, cl_uint name, size_t capacity,
                                           void* value, size_t* size) {
  return guarded([&] { command_buffer_info(checked(buffer), name, {capacity, value, size}); },
                 "clGetCommandBufferInfoKHR");
}

bool recording_info(const Device& device, cl_device_info name, InfoReply reply) {
  return answer_if<cl_bitfield>(
             name == cl::device_command_buffer_capabilities, reply,
             cl::command_buffer_capability_kernel_printf | cl::command_buffer_capability_simultaneous_use |
                 (device.has(Feature::device_enqueue) ? cl::command_buffer_capability_device_side_enqueue
                                                      : 0)) ||
         answer_if<cl_bitfield>(name == cl::device_command_buffer_supported_queue_properties, reply,
                                CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE) ||
         answer_if<cl_bitfield>(name == cl::device_command_buffer_required_queue_properties, reply, 0);
}

}  // namespace

Extension command_buffer_extension() {
  return {.name = "cl_khr_command_buffer",
          .version = CL_MAKE_VERSION(0, 9, 8),
          .functions = {{"clCreateCommandBufferKHR", create_command_buffer},
                        {"clRetainCommandBufferKHR", retain_command_buffer},
                        {"clReleaseCommandBufferKHR", release_command_buffer},
                        {"clFinalizeCommandBufferKHR", finalize_command_buffer},
                        {"clEnqueueCommandBufferKHR", enqueue_command_buffer},
                        {"clGetCommandBufferInfoKHR", get_command_buffer_info},
                        {"clCommandNDRangeKernelKHR", record_launch},
                        {"clCommandBarrierWithWaitListKHR", Recorder<recorded_barrier>::record},
                        {"clCommandCopyBufferKHR", Recorder<buffer_copy>::record},
                        {"clCommandCopyBufferRectKHR", Recorder<rectangle_copy>::record},
                        {"clCommandFillBufferKHR", Recorder<buffer_fill>::record},
                        {"clCommandCopyImageKHR", Recorder<image_copy>::record},
                        {"clCommandCopyImageToBufferKHR", Recorder<image_to_buffer_copy>::record},
                        {"clCommandCopyBufferToImageKHR", Recorder<buffer_to_image_copy>::record},
                        {"clCommandFillImageKHR", Recorder<image_fill>::record},
                        {"clCommandSVMMemcpyKHR", Recorder<svm_copy>::record},
                        {"clCommandSVMMemFillKHR", Recorder<svm_fill>::record}},
          .device_info = recording_info};
}

}  // namespace weft

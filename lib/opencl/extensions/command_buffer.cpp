#include "opencl/extensions/command_buffer.h"

#include <numeric>

#include "opencl/commands/transfers.h"
#include "opencl/programs/kernel.h"

namespace weft {
namespace {

using cl::CommandBufferHandle;
using cl::MutableCommandHandle;
using cl::SyncPoint;

std::vector<Ref<Queue>> checked_queues(std::span<const cl_command_queue> handles) {
  std::vector<Ref<Queue>> queues;
  for (cl_command_queue given : handles) {
    queues.emplace_back(checked_host_queue(checked(given)));
    in_context(queues.front()->context(), *queues.back());
  }
  return queues;
}

CommandBufferHandle CL_API_CALL create_command_buffer(cl_uint queue_count, const cl_command_queue* queues,
                                                      const cl_properties* properties, cl_int* status) {
  return guarded(
      status,
      [&] {
        require(queue_count != 0 && queues != nullptr, CL_INVALID_VALUE,
                "the list of queues is null or empty");
        std::vector<Ref<Queue>> all = checked_queues({queues, queue_count});
        cl_bitfield flags = 0;
        auto list =
            read_properties(properties, CL_INVALID_VALUE, [&](cl_properties name, cl_properties value) {
              const bool is_flags = name == cl::command_buffer_flags;
              require(is_flags || name == cl::command_buffer_mutable_dispatch_asserts, CL_INVALID_VALUE,
                      "the property ", name, " is unknown");
              const cl_bitfield known = is_flags ? cl::command_buffer_simultaneous_use |
                                                       cl::command_buffer_mutable |
                                                       cl::command_buffer_device_side_sync
                                                 : cl::mutable_dispatch_assert_no_additional_work_groups;
              require((value & ~known) == 0, CL_INVALID_VALUE, "the property ", name, " has an unknown bit");
              if (is_flags) flags = value;
            });
        for (const Ref<Queue>& queue : all)
          require((flags & cl::command_buffer_device_side_sync) == 0 ||
                      &queue->device().root() == &all.front()->device().root(),
                  cl::incompatible_command_queue, "different devices cannot synchronise without the host");
        return publish(make<CommandBuffer>(std::move(all), flags, std::move(list)));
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
        const std::vector<Ref<Queue>>& recorded = commands.queues();
        require(queue_count == 0 || queue_count == recorded.size(), CL_INVALID_VALUE,
                "the command buffer was created with ", recorded.size(), " queues");
        const std::vector<Ref<Queue>> given = checked_queues(checked_list(queue_count, queues, "the queues"));
        const std::vector<Ref<Queue>>& used = given.empty() ? recorded : given;
        Enqueue enqueue(*used.front(), wait_count, waits, event);
        enqueue.own(commands);
        for (size_t i = 0; i < given.size(); ++i)
          require(&given[i]->device() == &recorded[i]->device(), CL_INVALID_DEVICE,
                  "the commands were recorded for another device");
        if (used.size() == 1)
          enqueue.submit(cl::command_command_buffer, commands.replay());
        else
          enqueue.submit_parts(cl::command_command_buffer, commands.replay_on(used));
      },
      "clEnqueueCommandBufferKHR");
}

size_t index_of_queue(const CommandBuffer& commands, cl_command_queue given) {
  const std::vector<Ref<Queue>>& queues = commands.queues();
  if (given == nullptr) {
    require(queues.size() == 1, CL_INVALID_COMMAND_QUEUE,
            "command_queue is null, but the command buffer has several");
    return 0;
  }
  const auto found = std::ranges::find(queues, Ref(checked(given)));
  require(found != queues.end(), CL_INVALID_COMMAND_QUEUE,
          "command_queue is not one of the command buffer's");
  return found - queues.begin();
}

/// The arguments that every clCommand* function has, validated. A command's sync point is its index plus one.
class Recording {
 public:
  Recording(CommandBufferHandle buffer, cl_command_queue queue, cl_uint wait_count, const SyncPoint* waits,
            SyncPoint* point)
      : commands(checked(buffer)), queue_(index_of_queue(commands, queue)), point_(point) {
    require(!commands.is_finalized(), CL_INVALID_OPERATION, "the command buffer has been finalized");
    for (const SyncPoint wait :
         checked_list(wait_count, waits, "the wait list", cl::invalid_sync_point_wait_list)) {
      require(wait != 0 && wait <= commands.size(), cl::invalid_sync_point_wait_list,
              "there is no sync point ", wait);
      waits_.push_back(wait - 1);
    }
  }

  Enqueue enqueue() const { return {*commands.queues()[queue_], 0, nullptr, nullptr}; }

  /// Returns the command's index.
  size_t add(Recorded command) {
    const size_t index = commands.record(std::move(command), queue_, waits_);
    if (point_ != nullptr) *point_ = index + 1;
    return index;
  }

  /// Without a wait list, a barrier waits for the commands of all queues.
  void add_barrier() {
    if (waits_.empty() && commands.queues().size() > 1) {
      waits_.resize(commands.size());
      std::iota(waits_.begin(), waits_.end(), 0);
    }
    add(Recorded::from({}));
  }

  CommandBuffer& commands;

 private:
  size_t queue_;
  std::vector<size_t> waits_;
  SyncPoint* point_;
};

template <auto Describe>
struct Recorder;

/// Generates a clCommand* entry point from `Describe`, which validates that command's own arguments and
/// returns a Copy or a Fill, or nothing for a barrier.
template <class Operation, class... Arguments, Operation (*Describe)(const Enqueue&, Arguments...)>
struct Recorder<Describe> {
  static cl_int CL_API_CALL record(CommandBufferHandle buffer, cl_command_queue queue,
                                   const cl_properties* properties, Arguments... arguments,
                                   cl_uint wait_count, const SyncPoint* waits, SyncPoint* point,
                                   MutableCommandHandle* command) {
    const auto add = [&] {
      Recording recording(buffer, queue, wait_count, waits, point);
      require(properties == nullptr || *properties == 0, CL_INVALID_VALUE,
              "properties must be null or empty, except in clCommandNDRangeKernelKHR");
      require(command == nullptr, CL_INVALID_VALUE,
              "mutable_handle must be null, except in clCommandNDRangeKernelKHR");
      const Enqueue enqueue = recording.enqueue();
      if constexpr (std::is_void_v<Operation>)
        recording.add_barrier();
      else
        recording.add(Recorded::from(enqueue.prepare(Describe(enqueue, arguments...))));
    };
    return guarded(add, "recording a command");
  }
};

void recorded_barrier(const Enqueue&) {}

bool asserts_group_count(const std::vector<cl_properties>& list, cl_properties name) {
  return property_in(list, name).value_or(0) != 0;
}

cl_int CL_API_CALL record_launch(CommandBufferHandle buffer, cl_command_queue queue,
                                 const cl_properties* properties, cl_kernel kernel, cl_uint dimensions,
                                 const size_t* offset, const size_t* global, const size_t* local,
                                 cl_uint wait_count, const SyncPoint* waits, SyncPoint* point,
                                 MutableCommandHandle* command) {
  const auto add = [&] {
    Recording recording(buffer, queue, wait_count, waits, point);
    CommandBuffer& commands = recording.commands;
    const Enqueue enqueue = recording.enqueue();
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

    const size_t index = recording.add(Recorded::from(
        {make<Kernel>(code), read_range(dimensions, offset, global, local)}, enqueue.device()));
    const auto made = make<MutableCommand>(commands, index, code, fields, std::move(list));
    commands.adopt(*made);
    if (command != nullptr) *command = handle(*made);
  };
  return guarded(add, "clCommandNDRangeKernelKHR");
}

void command_buffer_info(const CommandBuffer& buffer, cl_uint name, InfoReply reply) {
  switch (name) {
    case cl::command_buffer_queues: return reply.handles<cl_command_queue>(buffer.queues());
    case cl::command_buffer_num_queues: return reply.as<cl_uint>(buffer.queues().size());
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
                 cl::command_buffer_capability_multiple_queue |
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

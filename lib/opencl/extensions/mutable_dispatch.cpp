#include "opencl/extensions/command_buffer.h"
#include "opencl/programs/kernel.h"

namespace weft {
namespace {

RecordedLaunch changed(const RecordedLaunch& before, const cl::MutableDispatchConfig& config,
                       cl_bitfield fields) {
  const cl_bitfield touched =
      (config.offset != nullptr ? cl::mutable_dispatch_global_offset : 0) |
      (config.global != nullptr ? cl::mutable_dispatch_global_size : 0) |
      (config.local != nullptr ? cl::mutable_dispatch_local_size : 0) |
      ((config.argument_count | config.svm_argument_count) != 0 ? cl::mutable_dispatch_arguments : 0) |
      (config.exec_info_count != 0 ? cl::mutable_dispatch_exec_info : 0);
  require((touched & ~fields) == 0, CL_INVALID_OPERATION,
          "the update changes a field that was not in CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR when the "
          "command was recorded");
  const NDRange& old = before.range;
  require(config.dimensions == 0 || config.dimensions == old.dimensions, CL_INVALID_OPERATION,
          "an update cannot change work_dim");

  const Ref<Kernel> kernel = make<Kernel>(*before.kernel);
  for (const auto& [index, size, value] :
       checked_list(config.argument_count, config.arguments, "the arguments"))
    set_argument(*kernel, index, size, value);
  for (const auto& [index, size, value] :
       checked_list(config.svm_argument_count, config.svm_arguments, "the SVM arguments")) {
    require_svm(kernel->context());
    check_pointer_argument(*kernel, index);
    kernel->set_shared_pointer(index, value);
  }
  for (const auto& [name, size, value] :
       checked_list(config.exec_info_count, config.exec_infos, "the execution information"))
    set_exec_info(*kernel, name, size, value);

  const size_t* old_local = old.local != Size3{} ? old.local.data() : nullptr;
  return {kernel, read_range(old.dimensions, config.offset != nullptr ? config.offset : old.offset.data(),
                             config.global != nullptr ? config.global : old.global.data(),
                             config.local != nullptr ? config.local : old_local)};
}

cl_int CL_API_CALL update_mutable_commands(cl::CommandBufferHandle buffer, cl_uint count,
                                           const cl_uint* types, const void* const* configs) {
  return guarded(
      [&] {
        CommandBuffer& commands = checked(buffer);
        require(commands.is_finalized(), CL_INVALID_OPERATION, "the command buffer has not been finalized");
        require((commands.flags() & cl::command_buffer_mutable) != 0, CL_INVALID_OPERATION,
                "the command buffer was created without CL_COMMAND_BUFFER_MUTABLE_KHR");
        for (const cl_uint type : checked_list(count, types, "config_types"))
          require(type == cl::structure_type_mutable_dispatch_config, CL_INVALID_VALUE, "the config type ",
                  type, " is unknown");
        std::map<size_t, RecordedLaunch> launches;
        for (const void* given : checked_list(count, configs, "configs")) {
          require(given != nullptr, CL_INVALID_VALUE, "an element of configs is null");
          const auto& config = *static_cast<const cl::MutableDispatchConfig*>(given);
          const MutableCommand& command = checked(config.command);
          require(&command.buffer == &commands, cl::invalid_mutable_command,
                  "the command is in another command buffer");
          RecordedLaunch& launch =
              launches.try_emplace(command.index, commands.launch_at(command.index)).first->second;
          launch = changed(launch, config, command.fields);
        }
        commands.update(launches);
      },
      "clUpdateMutableCommandsKHR");
}

void mutable_command_info(const MutableCommand& command, cl_uint name, InfoReply reply) {
  const NDRange range = command.buffer.launch_at(command.index).range;
  const auto sizes = [&](const Size3& all) { reply.list<size_t>(std::span(all).first(range.dimensions)); };
  switch (name) {
    case cl::mutable_command_command_queue:
      return reply.as<cl_command_queue>(handle(command.buffer.queue_at(command.index)));
    case cl::mutable_command_command_buffer: return reply.as<cl::CommandBufferHandle>(handle(command.buffer));
    case cl::mutable_command_command_type: return reply.as<cl_command_type>(CL_COMMAND_NDRANGE_KERNEL);
    case cl::mutable_command_properties_array: return reply.list<cl_properties>(command.properties);
    case cl::mutable_dispatch_kernel: return reply.as<cl_kernel>(handle(*command.kernel));
    case cl::mutable_dispatch_dimensions: return reply.as<cl_uint>(range.dimensions);
    case cl::mutable_dispatch_global_work_offset: return sizes(range.offset);
    case cl::mutable_dispatch_global_work_size: return sizes(range.global);
    case cl::mutable_dispatch_local_work_size: return sizes(range.local);
    default: InfoReply::unknown(name);
  }
}

cl_int CL_API_CALL get_mutable_command_info(cl::MutableCommandHandle command, cl_uint name, size_t capacity,
                                            void* value, size_t* size) {
  return guarded([&] { mutable_command_info(checked(command), name, {capacity, value, size}); },
                 "clGetMutableCommandInfoKHR");
}

}  // namespace

Extension mutable_dispatch_extension() {
  const auto info = [](const Device&, cl_device_info name, InfoReply reply) {
    return answer_if<cl_bitfield>(name == cl::device_mutable_dispatch_capabilities, reply,
                                  mutable_dispatch_fields);
  };
  return {.name = "cl_khr_command_buffer_mutable_dispatch",
          .version = CL_MAKE_VERSION(0, 9, 5),
          .functions = {{"clUpdateMutableCommandsKHR", update_mutable_commands},
                        {"clGetMutableCommandInfoKHR", get_mutable_command_info}},
          .device_info = info};
}

}  // namespace weft

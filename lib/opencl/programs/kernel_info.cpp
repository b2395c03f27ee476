#include <algorithm>

#include "opencl/info.h"
#include "opencl/programs/kernel.h"
#include "runtime/programs/nd_range.h"

namespace weft {
namespace {

void kernel_info(const Kernel& kernel, cl_kernel_info name, InfoReply reply) {
  switch (name) {
    case CL_KERNEL_FUNCTION_NAME: return reply.text(kernel.signature().name);
    case CL_KERNEL_NUM_ARGS: return reply.as<cl_uint>(kernel.signature().arguments.size());
    case CL_KERNEL_REFERENCE_COUNT: return reply.as<cl_uint>(kernel.application_references());
    case CL_KERNEL_CONTEXT: return reply.as<cl_context>(handle(kernel.context()));
    case CL_KERNEL_PROGRAM: return reply.as<cl_program>(handle(kernel.program()));
    case CL_KERNEL_ATTRIBUTES:
      return reply.text(kernel.program().source() ? kernel.signature().attributes : "");
    default: InfoReply::unknown(name);
  }
}

cl_kernel_arg_address_qualifier address_qualifier(ArgumentKind kind) {
  switch (kind) {
    case ArgumentKind::global_pointer:
    case ArgumentKind::image: return CL_KERNEL_ARG_ADDRESS_GLOBAL;
    case ArgumentKind::constant_pointer: return CL_KERNEL_ARG_ADDRESS_CONSTANT;
    case ArgumentKind::local_pointer: return CL_KERNEL_ARG_ADDRESS_LOCAL;
    default: return CL_KERNEL_ARG_ADDRESS_PRIVATE;
  }
}

cl_kernel_arg_access_qualifier access_qualifier(Access access) {
  switch (access) {
    case Access::read_only: return CL_KERNEL_ARG_ACCESS_READ_ONLY;
    case Access::write_only: return CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
    case Access::read_write: return CL_KERNEL_ARG_ACCESS_READ_WRITE;
    default: return CL_KERNEL_ARG_ACCESS_NONE;
  }
}

/// The specification promises argument information only with -cl-kernel-arg-info. A linked program or a
/// binary does not record that option, so it always has the information.
bool has_argument_info(const Program& program) {
  return !program.source() || std::ranges::any_of(program.devices(), [&](const Ref<Device>& device) {
    return program.build_on(*device).has_argument_info;
  });
}

void argument_info(const KernelArgument& argument, cl_kernel_arg_info name, InfoReply reply) {
  switch (name) {
    case CL_KERNEL_ARG_NAME: return reply.text(argument.name);
    case CL_KERNEL_ARG_TYPE_NAME: return reply.text(argument.type_name);
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
      return reply.as<cl_kernel_arg_address_qualifier>(address_qualifier(argument.kind));
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
      return reply.as<cl_kernel_arg_access_qualifier>(access_qualifier(argument.access));
    case CL_KERNEL_ARG_TYPE_QUALIFIER:
      return reply.as<cl_kernel_arg_type_qualifier>(
          (argument.is_const ? CL_KERNEL_ARG_TYPE_CONST : 0) |
          (argument.is_restrict ? CL_KERNEL_ARG_TYPE_RESTRICT : 0) |
          (argument.is_volatile ? CL_KERNEL_ARG_TYPE_VOLATILE : 0) |
          (argument.kind == ArgumentKind::pipe ? CL_KERNEL_ARG_TYPE_PIPE : 0));
    default: InfoReply::unknown(name);
  }
}

/// Validates the device of a query. It may be null if the program has only one.
const Device& device_of(const Kernel& kernel, cl_device_id device) {
  const Program& program = kernel.program();
  if (device == nullptr && program.devices().size() == 1) return *program.devices().front();
  require(program.has(checked(device)), CL_INVALID_DEVICE, "the device is not one of the program's");
  return checked(device);
}

size_t largest_group(const KernelSignature& kernel, const Device& device) {
  const size_t most = device.limits().work_group_size;
  const size_t required = product(required_local_size(kernel));
  return required != 0 ? std::min(required, most) : most;
}

void work_group_info(const Kernel& kernel, const Device& device, cl_kernel_work_group_info name,
                     InfoReply reply) {
  const KernelSignature& signature = kernel.signature_on(device);
  switch (name) {
    case CL_KERNEL_WORK_GROUP_SIZE: return reply.as<size_t>(largest_group(signature, device));
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE: return reply.list<size_t>(required_local_size(signature));
    case CL_KERNEL_LOCAL_MEM_SIZE: return reply.as<cl_ulong>(kernel.local_bytes(device));
    case CL_KERNEL_PRIVATE_MEM_SIZE: return reply.as<cl_ulong>(signature.private_bytes);
    case CL_KERNEL_SPILL_MEM_SIZE_INTEL: return reply.as<cl_ulong>(0);
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
      return reply.as<size_t>(device.properties().preferred_group_multiple);
    default: InfoReply::unknown(name);
  }
}

/// The number of work-items in a local size of one to three dimensions.
size_t items_in(std::span<const std::byte> input) {
  require(input.data() != nullptr && !input.empty() && input.size() <= sizeof(Size3) &&
              input.size() % sizeof(size_t) == 0,
          CL_INVALID_VALUE, "input_value must be a local size of one to three size_t values");
  Size3 local{1, 1, 1};
  std::memcpy(local.data(), input.data(), input.size());
  return product(local);
}

void sub_group_info(const Kernel& kernel, const Device& device, cl_kernel_sub_group_info name,
                    std::span<const std::byte> input, size_t capacity, InfoReply reply) {
  const KernelSignature& signature = kernel.signature_on(device);
  const size_t size = kernel.sub_group_size(device);
  const auto count_for = [&](size_t items) { return (items + size - 1) / size; };
  switch (name) {
    case CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE: items_in(input); return reply.as<size_t>(size);
    case CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE: return reply.as<size_t>(count_for(items_in(input)));
    case CL_KERNEL_MAX_NUM_SUB_GROUPS: return reply.as<size_t>(count_for(largest_group(signature, device)));
    case CL_KERNEL_COMPILE_NUM_SUB_GROUPS: return reply.as<size_t>(signature.required_sub_group_count);
    case CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL: return reply.as<size_t>(signature.required_sub_group_size);
    case CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT: {
      require(input.size() == sizeof(size_t), CL_INVALID_VALUE,
              "input_value must be one size_t, the number of sub-groups");
      const size_t count = items_in(input);
      Size3 local = required_local_size(signature);
      if (local == Size3{} && count != 0 && count <= device.limits().work_group_size / size)
        local = {count * size, 1, 1};
      if (count_for(product(local)) != count) local = {};
      // param_value_size says how many dimensions the caller wants.
      const size_t dimensions = capacity == 0 ? 3 : std::clamp<size_t>(capacity / sizeof(size_t), 1, 3);
      return reply.list<size_t>(std::span(local).first(dimensions));
    }
    default: InfoReply::unknown(name);
  }
}

}  // namespace
}  // namespace weft

using namespace weft;

cl_int CL_API_CALL clGetKernelInfo(cl_kernel kernel, cl_kernel_info name, size_t capacity, void* value,
                                   size_t* size) {
  return guarded([&] { kernel_info(checked(kernel), name, {capacity, value, size}); });
}

cl_int CL_API_CALL clGetKernelArgInfo(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name,
                                      size_t capacity, void* value, size_t* size) {
  return guarded([&] {
    const Kernel& object = checked(kernel);
    const KernelArgument& argument = checked_argument(object, index);
    require(has_argument_info(object.program()), CL_KERNEL_ARG_INFO_NOT_AVAILABLE,
            "the program was not built with -cl-kernel-arg-info");
    argument_info(argument, name, {capacity, value, size});
  });
}

cl_int CL_API_CALL clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                            cl_kernel_work_group_info name, size_t capacity, void* value,
                                            size_t* size) {
  return guarded([&] {
    const Kernel& object = checked(kernel);
    work_group_info(object, device_of(object, device), name, {capacity, value, size});
  });
}

cl_int CL_API_CALL clGetKernelSubGroupInfo(cl_kernel kernel, cl_device_id device,
                                           cl_kernel_sub_group_info name, size_t input_size,
                                           const void* input, size_t capacity, void* value, size_t* size) {
  return guarded([&] {
    const Kernel& object = checked(kernel);
    sub_group_info(object, device_of(object, device), name,
                   {static_cast<const std::byte*>(input), input_size}, capacity, {capacity, value, size});
  });
}

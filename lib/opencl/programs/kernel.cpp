// Creating kernels, and setting their arguments.
#include "opencl/programs/kernel.h"

#include <algorithm>
#include <cstring>

#include "opencl/extensions/extension.h"
#include "runtime/programs/nd_range.h"

namespace weft {
namespace {

/// Reads a handle through a pointer that may be null or misaligned.
template <class H>
H handle_at(const void* value) {
  H given{};
  if (value != nullptr) std::memcpy(&given, value, sizeof given);
  return given;
}

void check_size(size_t size, size_t wanted) {
  require(size == wanted, CL_INVALID_ARG_SIZE, "arg_size is ", size, ", but the argument has ", wanted,
          " bytes");
}

bool is_of_type(const Image& image, std::string_view type) {
  constexpr std::pair<cl_mem_object_type, std::string_view> names[] = {
      {CL_MEM_OBJECT_IMAGE1D, "image1d_t"},
      {CL_MEM_OBJECT_IMAGE1D_BUFFER, "image1d_buffer_t"},
      {CL_MEM_OBJECT_IMAGE1D_ARRAY, "image1d_array_t"},
      {CL_MEM_OBJECT_IMAGE2D, "image2d_t"},
      {CL_MEM_OBJECT_IMAGE2D, "image2d_depth_t"},
      {CL_MEM_OBJECT_IMAGE2D_ARRAY, "image2d_array_t"},
      {CL_MEM_OBJECT_IMAGE2D_ARRAY, "image2d_array_depth_t"},
      {CL_MEM_OBJECT_IMAGE3D, "image3d_t"},
  };
  return std::ranges::count(names, std::pair(image.type(), type)) != 0;
}

Memory* buffer_for(const KernelArgument& argument, cl_mem given) {
  if (given == nullptr) return nullptr;
  Memory& buffer = checked_buffer(given);
  require((buffer.flags() & immutable_memory) == 0 || argument.kind == ArgumentKind::constant_pointer ||
              argument.is_const,
          CL_INVALID_ARG_VALUE,
          "the buffer is immutable, but the argument points to neither const nor constant memory");
  return &buffer;
}

Image& image_for(const KernelArgument& argument, const void* value) {
  require(value != nullptr, CL_INVALID_ARG_VALUE, "arg_value is null for an image argument");
  Image& image = checked_image(handle_at<cl_mem>(value));
  require(is_of_type(image, argument.base_type_name), CL_INVALID_MEM_OBJECT, "the image is not an ",
          argument.base_type_name);
  require(argument.access == Access::write_only || (image.flags() & CL_MEM_WRITE_ONLY) == 0,
          CL_INVALID_ARG_VALUE, "the kernel reads an image that is write-only");
  require(argument.access == Access::read_only || !image.kernels_only_read(), CL_INVALID_ARG_VALUE,
          "the kernel writes an image that is read-only");
  const cl_channel_order order = image.shape().format.image_channel_order;
  require(argument.access == Access::read_only || (order != CL_sRGBA && order != CL_sBGRA),
          CL_INVALID_ARG_VALUE, "kernels cannot write sRGB images");
  return image;
}

}  // namespace

NDRange read_range(cl_uint dimensions, const size_t* offset, const size_t* global, const size_t* local) {
  require(dimensions >= 1 && dimensions <= 3, CL_INVALID_WORK_DIMENSION, "work_dim is ", dimensions,
          ", not 1, 2 or 3");
  NDRange range{.dimensions = dimensions};
  if (local == nullptr) range.local = {};
  for (cl_uint i = 0; i < dimensions; ++i) {
    range.global[i] = global != nullptr ? global[i] : 0;  // An empty launch acts as a marker.
    if (offset != nullptr) range.offset[i] = offset[i];
    require(range.offset[i] <= SIZE_MAX - range.global[i], CL_INVALID_GLOBAL_OFFSET,
            "the global offset plus the global size overflows a size_t in dimension ", i);
    if (local == nullptr) continue;
    require(local[i] != 0, CL_INVALID_WORK_GROUP_SIZE, "the local size is zero in dimension ", i);
    range.local[i] = local[i];
  }
  require(item_count(range) < 0x1p64, CL_INVALID_GLOBAL_WORK_SIZE, "the launch has 2^64 work-items or more");
  return range;
}

void set_argument(Kernel& kernel, cl_uint index, size_t size, const void* value) {
  const KernelArgument& argument = checked_argument(kernel, index);
  const Context& context = kernel.context();
  const auto set_memory = [&](Memory* memory) {
    kernel.set_memory(index, memory != nullptr ? &in_context(context, *memory) : nullptr);
  };
  switch (argument.kind) {
    case ArgumentKind::value:
      check_size(size, argument.size);
      require(value != nullptr, CL_INVALID_ARG_VALUE,
              "arg_value is null for an argument that is passed by value");
      return kernel.set_value(index, value);
    case ArgumentKind::local_pointer:
      require(value == nullptr, CL_INVALID_ARG_VALUE, "arg_value must be null for a local pointer argument");
      require(size != 0 || opencl_version() >= CL_MAKE_VERSION(3, 1, 0), CL_INVALID_ARG_SIZE,
              "arg_size is zero for a local pointer argument");
      return kernel.set_local(index, size);
    case ArgumentKind::global_pointer:
    case ArgumentKind::constant_pointer:
      check_size(size, sizeof(cl_mem));
      return set_memory(buffer_for(argument, handle_at<cl_mem>(value)));
    case ArgumentKind::image:
      check_size(size, sizeof(cl_mem));
      return set_memory(&image_for(argument, value));
    case ArgumentKind::sampler:
      check_size(size, sizeof(cl_sampler));
      return kernel.set_sampler(
          index, in_context(context, checked(handle_at<cl_sampler>(value))).modes().kernel_flags());
    case ArgumentKind::pipe:
      check_size(size, sizeof(cl_mem));
      return set_memory(&checked_pipe(handle_at<cl_mem>(value)));
    case ArgumentKind::queue: {
      check_size(size, sizeof(cl_command_queue));
      Queue& queue = checked(handle_at<cl_command_queue>(value), CL_INVALID_DEVICE_QUEUE);
      require(queue.is_on_device(), CL_INVALID_DEVICE_QUEUE,
              "a queue_t argument needs an on-device queue, not a host queue");
      in_context(context, queue);
      return kernel.set_value(index, value);
    }
  }
}

/// CL_KERNEL_EXEC_INFO_SVM_PTRS is only validated, since every kernel can access all shared virtual memory
/// anyway.
void set_exec_info(Kernel& kernel, cl_kernel_exec_info name, size_t size, const void* value) {
  require(value != nullptr || size == 0, CL_INVALID_VALUE, "param_value is null");
  if (ask_extensions(&Extension::kernel_exec_info, kernel, name,
                     ByteView(static_cast<const uint8_t*>(value), size)))
    return;
  require(name == CL_KERNEL_EXEC_INFO_SVM_PTRS || name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM,
          CL_INVALID_VALUE, "the parameter name ", name, " is unknown");
  require_svm(kernel.context());
  const bool fits =
      name == CL_KERNEL_EXEC_INFO_SVM_PTRS ? size % sizeof(void*) == 0 : size == sizeof(cl_bool);
  require(fits, CL_INVALID_VALUE, "the size, ", size, ", is wrong for this parameter");
  require(name == CL_KERNEL_EXEC_INFO_SVM_PTRS || handle_at<cl_bool>(value) == CL_FALSE ||
              (kernel.context().svm_of_any_device() & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) != 0,
          CL_INVALID_OPERATION, "no device in the context supports fine-grained system SVM");
}

void check_pointer_argument(const Kernel& kernel, cl_uint index, cl_int invalid) {
  const ArgumentKind kind = checked_argument(kernel, index).kind;
  require(kind == ArgumentKind::global_pointer || kind == ArgumentKind::constant_pointer, invalid,
          "the argument is not a global or constant pointer");
}

const KernelArgument& checked_argument(const Kernel& kernel, cl_uint index) {
  const KernelSignature& signature = kernel.signature();
  require(index < signature.arguments.size(), CL_INVALID_ARG_INDEX, "there is no argument ", index,
          ": the kernel '", signature.name, "' has ", signature.arguments.size());
  return signature.arguments[index];
}

}  // namespace weft

using namespace weft;

cl_kernel CL_API_CALL clCreateKernel(cl_program program, const char* name, cl_int* status) {
  return guarded(status, [&] {
    const Program::Use built(checked(program));
    require(name != nullptr, CL_INVALID_VALUE, "kernel_name is null");
    const auto& kernels = built.signature().kernels;
    const auto found = std::ranges::find(kernels, name, &KernelSignature::name);
    require(found != kernels.end(), CL_INVALID_KERNEL_NAME, "the program has no kernel '", name, "'");
    return publish(make<Kernel>(built, found - kernels.begin()));
  });
}

cl_int CL_API_CALL clCreateKernelsInProgram(cl_program program, cl_uint capacity, cl_kernel* kernels,
                                            cl_uint* count) {
  return guarded([&] {
    const Program::Use built(checked(program));
    std::vector<Ref<Kernel>> all;
    for (size_t i = 0; i < built.signature().kernels.size(); ++i) {
      if (built.is_on_every_device(i)) all.push_back(make<Kernel>(built, i));
    }
    require(kernels == nullptr || capacity >= all.size(), CL_INVALID_VALUE, "num_kernels is ", capacity,
            ", but the program has ", all.size(), " kernels");
    if (kernels != nullptr) std::ranges::transform(all, kernels, publish<Kernel>);
    if (count != nullptr) *count = all.size();
  });
}

cl_kernel CL_API_CALL clCloneKernel(cl_kernel kernel, cl_int* status) {
  return guarded(status, [&] { return publish(make<Kernel>(checked(kernel))); });
}

cl_int CL_API_CALL clRetainKernel(cl_kernel kernel) { return retain(kernel); }

cl_int CL_API_CALL clReleaseKernel(cl_kernel kernel) { return release(kernel); }

cl_int CL_API_CALL clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void* value) {
  return guarded([&] { set_argument(checked(kernel), index, size, value); });
}

cl_int CL_API_CALL clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint index, const void* address) {
  return guarded([&] {
    Kernel& target = checked(kernel);
    require_svm(target.context());
    check_pointer_argument(target, index);
    target.set_shared_pointer(index, address);
  });
}

cl_int CL_API_CALL clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info name, size_t size,
                                       const void* value) {
  return guarded([&] { set_exec_info(checked(kernel), name, size, value); });
}

#include <cstring>

#include "opencl/commands/enqueue.h"
#include "opencl/programs/kernel.h"
#include "runtime/programs/nd_range.h"

namespace weft {

namespace {

void submit_launch(Enqueue& enqueue, cl_command_type type, const Kernel& kernel, const NDRange& range) {
  Launch launch = kernel.prepare(enqueue.device(), range);
  if (launch.variant == nullptr) return enqueue.submit(type);
  enqueue.submit(type, std::move(launch));
}

}  // namespace
}  // namespace weft

using namespace weft;

cl_int CL_API_CALL clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                          const size_t* offset, const size_t* global, const size_t* local,
                                          cl_uint wait_count, const cl_event* waits, cl_event* event) {
  return guarded([&] {
    Enqueue enqueue(checked(queue), wait_count, waits, event);
    const Kernel& code = enqueue.own(checked(kernel));
    submit_launch(enqueue, CL_COMMAND_NDRANGE_KERNEL, code, read_range(dimensions, offset, global, local));
  });
}

cl_int CL_API_CALL clGetKernelSuggestedLocalWorkSize(cl_command_queue queue, cl_kernel kernel,
                                                     cl_uint dimensions, const size_t* offset,
                                                     const size_t* global, size_t* local) {
  return guarded([&] {
    const Enqueue enqueue(checked(queue), 0, nullptr, nullptr);
    const Kernel& code = enqueue.own(checked(kernel));
    KernelSignature signature = code.signature_on(enqueue.device());
    const NDRange range = read_range(dimensions, offset, global, nullptr);
    require(item_count(range) != 0, CL_INVALID_GLOBAL_WORK_SIZE, "the global size is missing or empty");
    require(local != nullptr, CL_INVALID_VALUE, "there is no room for an answer");
    require(code.has_all_arguments(), CL_INVALID_KERNEL_ARGS, "an argument of '", signature.name,
            "' is not set");
    signature.observes_groups = true;  // Otherwise it might be a size that the application could not give.
    Specialization ignored;
    std::copy_n(arrange(signature, range, enqueue.device(), ignored).local.begin(), dimensions, local);
  });
}

cl_int CL_API_CALL clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count,
                                 const cl_event* waits, cl_event* event) {
  return guarded([&] {
    Enqueue enqueue(checked(queue), wait_count, waits, event);
    submit_launch(enqueue, CL_COMMAND_TASK, enqueue.own(checked(kernel)), NDRange{});
  });
}

cl_int CL_API_CALL clEnqueueNativeKernel(cl_command_queue queue, void(CL_CALLBACK* function)(void*),
                                         void* arguments, size_t size, cl_uint buffer_count,
                                         const cl_mem* buffers, const void** slots, cl_uint wait_count,
                                         const cl_event* waits, cl_event* event) {
  return guarded([&] {
    Enqueue enqueue(checked(queue), wait_count, waits, event);
    require_feature(enqueue.device(), Feature::native_kernels, "native kernels");
    require(function != nullptr, CL_INVALID_VALUE, "the function is null");
    const ByteView given = checked_list(size, static_cast<const uint8_t*>(arguments), "the arguments");
    checked_list(buffer_count, slots, "the buffers' places");
    Bytes block(given.begin(), given.end());
    std::vector<Claim> claims;
    for (cl_mem buffer : checked_list(buffer_count, buffers, "the buffers")) {
      const size_t slot = reinterpret_cast<uintptr_t>(*slots++) - reinterpret_cast<uintptr_t>(arguments);
      require(size >= sizeof(void*) && slot <= size - sizeof(void*), CL_INVALID_VALUE,
              "a buffer's place is outside the arguments");
      Memory* memory = buffer != nullptr ? &enqueue.buffer(buffer) : nullptr;
      if (memory != nullptr) claims.push_back({memory, 0, memory->size()});
      const void* address = memory != nullptr ? memory->data() : nullptr;
      std::memcpy(&block[slot], &address, sizeof address);
    }
    const auto call = [function, block]() mutable { function(block.empty() ? nullptr : block.data()); };
    enqueue.submit(CL_COMMAND_NATIVE_KERNEL, Task{.run = call,
                                                  .placement = Placement::queue_thread,
                                                  .may_block = true,
                                                  .claims = std::move(claims)});
  });
}

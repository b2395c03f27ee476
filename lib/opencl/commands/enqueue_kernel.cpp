#include <cstring>

#include "opencl/commands/enqueue.h"
#include "opencl/programs/kernel.h"
#include "runtime/programs/nd_range.h"

using namespace weft;

cl_int CL_API_CALL clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                          const size_t* offset, const size_t* global, const size_t* local,
                                          cl_uint wait_count, const cl_event* waits, cl_event* event) {
  return guarded([&] {
    Enqueue enqueue(checked(queue), wait_count, waits, event);
    const Kernel& code = enqueue.own(checked(kernel));
    enqueue.submit(CL_COMMAND_NDRANGE_KERNEL,
                   code.prepare(enqueue.device(), read_range(dimensions, offset, global, local)));
  });
}

cl_int CL_API_CALL clGetKernelSuggestedLocalWorkSize(cl_command_queue queue, cl_kernel kernel,
                                                     cl_uint dimensions, const size_t* offset,
                                                     const size_t* global, size_t* local) {
  return guarded([&] {
    const Enqueue enqueue(checked(queue), 0, nullptr, nullptr);
    const Kernel& code = enqueue.own(checked(kernel));
    const KernelSignature& signature = code.signature_on(enqueue.device());
    const NDRange range = read_range(dimensions, offset, global, nullptr);
    require(item_count(range) != 0, CL_INVALID_GLOBAL_WORK_SIZE,
            "global_work_size is null, or has a side of zero");
    require(local != nullptr, CL_INVALID_VALUE, "suggested_local_work_size is null");
    require(code.has_all_arguments(), CL_INVALID_KERNEL_ARGS, "an argument of '", signature.name,
            "' is not set");
    // The answer must be a size that the application could pass, even if the kernel cannot observe it.
    Specialization ignored;
    std::copy_n(arrange(signature, Grouping::observed, range, enqueue.device(), ignored).local.begin(),
                dimensions, local);
  });
}

cl_int CL_API_CALL clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count,
                                 const cl_event* waits, cl_event* event) {
  return guarded([&] {
    Enqueue enqueue(checked(queue), wait_count, waits, event);
    enqueue.submit(CL_COMMAND_TASK, enqueue.own(checked(kernel)).prepare(enqueue.device(), NDRange{}));
  });
}

cl_int CL_API_CALL clEnqueueNativeKernel(cl_command_queue queue, void(CL_CALLBACK* function)(void*),
                                         void* arguments, size_t size, cl_uint buffer_count,
                                         const cl_mem* buffers, const void** slots, cl_uint wait_count,
                                         const cl_event* waits, cl_event* event) {
  return guarded([&] {
    Enqueue enqueue(checked(queue), wait_count, waits, event);
    require_feature(enqueue.device(), Feature::native_kernels, "native kernels");
    require(function != nullptr, CL_INVALID_VALUE, "user_func is null");
    const ByteView given = checked_list(size, static_cast<const uint8_t*>(arguments), "args");
    checked_list(buffer_count, slots, "args_mem_loc");
    Bytes block(given.begin(), given.end());
    std::vector<MemoryAccess> accesses;
    for (cl_mem buffer : checked_list(buffer_count, buffers, "mem_list")) {
      const size_t slot = reinterpret_cast<uintptr_t>(*slots++) - reinterpret_cast<uintptr_t>(arguments);
      require(size >= sizeof(void*) && slot <= size - sizeof(void*), CL_INVALID_VALUE,
              "a pointer in args_mem_loc is outside args");
      Memory* memory = buffer != nullptr ? &enqueue.buffer(buffer) : nullptr;
      if (memory != nullptr) {
        accesses.push_back({memory, 0, memory->size()});
        note_written(memory->data(), memory->size());
      }
      const void* address = memory != nullptr ? memory->data() : nullptr;
      std::memcpy(&block[slot], &address, sizeof address);
    }
    const auto call = [function, block]() mutable { function(block.empty() ? nullptr : block.data()); };
    enqueue.submit(CL_COMMAND_NATIVE_KERNEL, Task{.run = call,
                                                  .placement = Placement::pool_thread,
                                                  .may_block = true,
                                                  .accesses = std::move(accesses)});
  });
}

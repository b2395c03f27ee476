// A DLL whose static destructor calls OpenCL. Windows runs it after killing all other threads.
#include <CL/cl.h>

#include <cstdio>

namespace {

struct Holder {
  cl_command_queue queue = nullptr;

  ~Holder() {
    std::printf("finish %d\n", clFinish(queue));
    std::printf("release %d\n", clReleaseCommandQueue(queue));
    std::fflush(stdout);
  }
} holder;

}  // namespace

extern "C" __declspec(dllexport) void keep_until_unloaded(cl_command_queue queue) {
  clRetainCommandQueue(holder.queue = queue);
}

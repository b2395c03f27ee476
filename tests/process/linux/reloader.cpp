// Usage: reloader LIBRARY COUNT. Opens an OpenCL library, runs a kernel and closes the library, COUNT times.
// Prints the sum of the results, and the number of file descriptors gained since the first round.
#include <CL/cl.h>

#include <iostream>

#include "support/library.h"

namespace {

int run_once(const char* path) {
  const weft::Library library = weft::Library::open(path);
#define CALL(name) reinterpret_cast<decltype(&(name))>(library.symbol(#name))
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  CALL(clGetPlatformIDs)(1, &platform, nullptr);
  CALL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr);
  cl_context context = CALL(clCreateContext)(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue queue = CALL(clCreateCommandQueueWithProperties)(context, device, nullptr, nullptr);
  const char* source = "kernel void k(global int* x) { x[get_global_id(0)] = 1; }";
  cl_program program = CALL(clCreateProgramWithSource)(context, 1, &source, nullptr, nullptr);
  CALL(clBuildProgram)(program, 0, nullptr, "", nullptr, nullptr);
  cl_kernel kernel = CALL(clCreateKernel)(program, "k", nullptr);
  const size_t items = 1 << 20;
  cl_mem buffer = CALL(clCreateBuffer)(context, 0, items * sizeof(int), nullptr, nullptr);
  CALL(clSetKernelArg)(kernel, 0, sizeof(cl_mem), &buffer);
  int result = 0;
  CALL(clEnqueueNDRangeKernel)(queue, kernel, 1, nullptr, &items, nullptr, 0, nullptr, nullptr);
  CALL(clEnqueueReadBuffer)(queue, buffer, CL_TRUE, 0, sizeof result, &result, 0, nullptr, nullptr);
  // This launch is still running when the library is closed.
  CALL(clEnqueueNDRangeKernel)(queue, kernel, 1, nullptr, &items, nullptr, 0, nullptr, nullptr);
  CALL(clReleaseMemObject)(buffer);
  CALL(clReleaseKernel)(kernel);
  CALL(clReleaseProgram)(program);
  CALL(clReleaseCommandQueue)(queue);
  CALL(clReleaseContext)(context);
  return result;
}

ptrdiff_t descriptor_count() {
  return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
}

}  // namespace

int main(int, char** argv) try {
  int sum = run_once(argv[1]);
  const ptrdiff_t descriptors = descriptor_count();
  for (int left = std::stoi(argv[2]) - 1; left > 0; --left) sum += run_once(argv[1]);
  std::cout << sum << ' ' << descriptor_count() - descriptors << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

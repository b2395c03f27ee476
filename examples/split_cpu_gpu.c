// Shares one job between all of a platform's devices, such as the CPU and a GPU, in one context.
//
// Each device fills its own sub-buffer. The first device then waits for the others' events and sums the whole
// buffer. The platform migrates the data.
//
//     cc split_cpu_gpu.c -lOpenCL -o split_cpu_gpu
#include "common.h"

enum { count = 1 << 20, max_devices = 8, grain = 1024 };

static const char* const source =
    "kernel void count_steps(global uint* steps) {\n"
    "  uint taken = 0;\n"
    "  for (ulong n = get_global_id(0) + 1; n != 1; n = n % 2 ? 3 * n + 1 : n / 2) ++taken;\n"
    "  steps[get_global_id(0) - get_global_offset(0)] = taken;\n"
    "}\n"
    "kernel void add_up(global const uint* steps, global uint* total) {\n"
    "  atomic_add(total, steps[get_global_id(0)]);\n"
    "}\n";

static cl_uint steps[count];

static cl_uint collatz_steps(cl_ulong n) {
  cl_uint taken = 0;
  for (; n != 1; n = n % 2 ? 3 * n + 1 : n / 2) ++taken;
  return taken;
}

/// Starts a device on work-items [first, first + size).
static cl_event start_part(const Session* session, cl_mem whole, size_t first, size_t size) {
  cl_int status;
  const cl_buffer_region region = {first * sizeof(cl_uint), size * sizeof(cl_uint)};
  cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
  check(status, "clCreateSubBuffer");
  cl_kernel kernel = build_kernel(session, source, "", "count_steps");
  check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &part), "clSetKernelArg");
  cl_event done;
  check(clEnqueueNDRangeKernel(session->queue, kernel, 1, &first, &size, NULL, 0, NULL, &done),
        "clEnqueueNDRangeKernel");
  check(clFlush(session->queue), "clFlush");
  clReleaseKernel(kernel);
  clReleaseMemObject(part);

  char name[256];
  check(clGetDeviceInfo(session->device, CL_DEVICE_NAME, sizeof name, name, NULL), "clGetDeviceInfo");
  printf("Device:   %s, %lu items\n", name, (unsigned long)size);
  return done;
}

static cl_uint add_up(const Session* session, cl_mem whole, cl_uint wait_count, const cl_event* waits) {
  cl_uint total = 0;
  const cl_mem buffers[] = {whole, create_buffer(session, sizeof total, &total)};
  cl_kernel kernel = build_kernel(session, source, "", "add_up");
  for (cl_uint i = 0; i < 2; ++i)
    check(clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]), "clSetKernelArg");
  const size_t size = count;
  check(clEnqueueNDRangeKernel(session->queue, kernel, 1, NULL, &size, NULL, wait_count, waits, NULL),
        "clEnqueueNDRangeKernel");
  check(clEnqueueReadBuffer(session->queue, buffers[1], CL_TRUE, 0, sizeof total, &total, 0, NULL, NULL),
        "clEnqueueReadBuffer");
  clReleaseKernel(kernel);
  clReleaseMemObject(buffers[1]);
  return total;
}

int main(void) {
  cl_platform_id platform;
  cl_device_id devices[max_devices];
  cl_uint parts = 0;
  check(clGetPlatformIDs(1, &platform, NULL), "finding a platform");
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, max_devices, devices, &parts), "finding devices");
  if (parts > max_devices) parts = max_devices;

  cl_int status;
  cl_context context = clCreateContext(NULL, parts, devices, print_reason, NULL, &status);
  check(status, "clCreateContext");
  cl_mem whole = clCreateBuffer(context, 0, sizeof steps, NULL, &status);
  check(status, "clCreateBuffer");

  Session sessions[max_devices] = {0};
  cl_event done[max_devices];
  for (size_t i = 0, first = 0; i < parts; ++i) {
    sessions[i] = (Session){devices[i], context,
                            clCreateCommandQueueWithProperties(context, devices[i], NULL, &status)};
    check(status, "clCreateCommandQueueWithProperties");
    const size_t end = count / grain * (i + 1) / parts * grain;  // A sub-buffer must be aligned.
    done[i] = start_part(&sessions[i], whole, first, end - first);
    first = end;
  }
  cl_uint total = add_up(&sessions[0], whole, parts, done);
  check(clEnqueueReadBuffer(sessions[0].queue, whole, CL_TRUE, 0, sizeof steps, steps, 0, NULL, NULL),
        "clEnqueueReadBuffer");

  for (cl_uint i = 0; i < parts; ++i) {
    clReleaseEvent(done[i]);
    clReleaseCommandQueue(sessions[i].queue);
  }
  clReleaseMemObject(whole);
  clReleaseContext(context);

  size_t wrong = 0;
  for (size_t i = 0; i < count; ++i) {
    const cl_uint expected = collatz_steps(i + 1);
    wrong += steps[i] != expected;
    total -= expected;
  }
  return report(wrong + (total != 0), count + 1);
}

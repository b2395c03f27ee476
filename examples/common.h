// The set-up that every OpenCL program needs. Nothing here is particular to Weft.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  cl_device_id device;
  cl_context context;
  cl_command_queue queue;
} Session;

static inline void check(cl_int status, const char* what) {
  if (status == CL_SUCCESS) return;
  fprintf(stderr, "%s failed with OpenCL error %d\n", what, status);
  exit(EXIT_FAILURE);
}

/// The context's callback, through which a platform explains why a call failed.
static inline void CL_CALLBACK print_reason(const char* reason, const void* details, size_t size,
                                            void* data) {
  (void)details, (void)size, (void)data;
  fprintf(stderr, "%s\n", reason);
}

/// Opens the default device of the first platform, and prints which that is.
static inline Session open_session(void) {
  Session session;
  cl_platform_id platform;
  check(clGetPlatformIDs(1, &platform, NULL), "finding a platform");
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 1, &session.device, NULL), "finding a device");

  char name[256];
  check(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL), "clGetPlatformInfo");
  printf("Platform: %s\n", name);
  check(clGetDeviceInfo(session.device, CL_DEVICE_NAME, sizeof name, name, NULL), "clGetDeviceInfo");
  printf("Device:   %s\n", name);

  cl_int status;
  session.context = clCreateContext(NULL, 1, &session.device, print_reason, NULL, &status);
  check(status, "clCreateContext");
  const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
  session.queue = clCreateCommandQueueWithProperties(session.context, session.device, properties, &status);
  check(status, "clCreateCommandQueueWithProperties");
  return session;
}

static inline void close_session(const Session* session) {
  clReleaseCommandQueue(session->queue);
  clReleaseContext(session->context);
}

/// Builds a program and returns one of its kernels. If the build fails, prints the compiler's log.
static inline cl_kernel build_kernel(const Session* session, const char* source, const char* options,
                                     const char* name) {
  cl_int status;
  cl_program program = clCreateProgramWithSource(session->context, 1, &source, NULL, &status);
  check(status, "clCreateProgramWithSource");
  status = clBuildProgram(program, 1, &session->device, options, NULL, NULL);
  if (status != CL_SUCCESS) {
    size_t size = 0;
    clGetProgramBuildInfo(program, session->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char* log = calloc(size + 1, 1);
    clGetProgramBuildInfo(program, session->device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    fprintf(stderr, "%s\n", log);
    free(log);
  }
  check(status, "clBuildProgram");
  cl_kernel kernel = clCreateKernel(program, name, &status);
  check(status, "clCreateKernel");
  clReleaseProgram(program);  // The kernel keeps it alive.
  return kernel;
}

/// Creates a buffer that holds a copy of `data`, or is uninitialised if `data` is null.
static inline cl_mem create_buffer(const Session* session, size_t size, void* data) {
  cl_int status;
  cl_mem buffer = clCreateBuffer(session->context, data ? CL_MEM_COPY_HOST_PTR : 0, size, data, &status);
  check(status, "clCreateBuffer");
  return buffer;
}

/// Runs a kernel twice and returns the second run's time in seconds, since the first may include compilation.
static inline double time_kernel(const Session* session, cl_kernel kernel, cl_uint dimensions,
                                 const size_t* global_size, const size_t* local_size) {
  cl_ulong start = 0;
  cl_ulong end = 0;
  for (int run = 0; run < 2; ++run) {
    cl_event event;
    check(clEnqueueNDRangeKernel(session->queue, kernel, dimensions, NULL, global_size, local_size, 0, NULL,
                                 &event),
          "clEnqueueNDRangeKernel");
    check(clWaitForEvents(1, &event), "the kernel");
    check(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL), "timing");
    check(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL), "timing");
    clReleaseEvent(event);
  }
  return (double)(end - start) * 1e-9;
}

/// Prints how the results compare with the host's, and returns the program's exit status.
static inline int report(size_t wrong, size_t count) {
  if (wrong > 0) {
    printf("Result:   %zu of %zu values differ from the host's\n", wrong, count);
    return EXIT_FAILURE;
  }
  printf("Result:   all %zu values match the host's\n", count);
  return EXIT_SUCCESS;
}

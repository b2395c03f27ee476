// Loads OpenCL at run time. The program then needs no import library, starts on a machine without OpenCL, and
// can make do with an old library that lacks an entry point.
//
//     cc runtime_loading.c -ldl -o runtime_loading      On Windows, without -ldl
//     runtime_loading [LIBRARY]
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

typedef void (*AnyFunction)(void);

#ifdef _WIN32
#include <windows.h>
static const char* const default_library = "OpenCL.dll";
static void* open_library(const char* name) { return LoadLibraryA(name); }
static AnyFunction find(void* library, const char* name) {
  return (AnyFunction)GetProcAddress(library, name);
}
#else
#include <dlfcn.h>
static const char* const default_library = "libOpenCL.so.1";
static void* open_library(const char* name) { return dlopen(name, RTLD_NOW); }
static AnyFunction find(void* library, const char* name) { return (AnyFunction)dlsym(library, name); }
#endif

static void* opencl;

static AnyFunction require(const char* name) {
  const AnyFunction function = find(opencl, name);
  if (function != NULL) return function;
  fprintf(stderr, "The OpenCL library does not export %s\n", name);
  exit(EXIT_FAILURE);
}

/// Looks up a function with the type that the header declares, including its calling convention. A
/// hand-written pointer type must say CL_API_CALL, or each call corrupts the stack on 32-bit Windows.
#define CL(name) ((__typeof__(&(name)))require(#name))

static void check(cl_int status, const char* what) {
  if (status == CL_SUCCESS) return;
  fprintf(stderr, "%s failed with OpenCL error %d\n", what, status);
  exit(EXIT_FAILURE);
}

/// A new loader may dispatch to an old platform, so this checks the device's version as well as the library's
/// exports.
static cl_command_queue create_queue(cl_context context, cl_device_id device, cl_int* status) {
  char version[256];
  check(CL(clGetDeviceInfo)(device, CL_DEVICE_VERSION, sizeof version, version, NULL), "clGetDeviceInfo");
  const long major = strtol(version + sizeof "OpenCL", NULL, 10);
  if (major >= 2 && find(opencl, "clCreateCommandQueueWithProperties") != NULL) {
    puts("Queue:    from clCreateCommandQueueWithProperties");
    return CL(clCreateCommandQueueWithProperties)(context, device, NULL, status);
  }
  puts("Queue:    from clCreateCommandQueue, as a fallback");
  return CL(clCreateCommandQueue)(context, device, 0, status);
}

int main(int argc, char** argv) {
  const char* library = argc > 1 ? argv[1] : default_library;
  opencl = open_library(library);
  if (opencl == NULL) {
    fprintf(stderr, "Cannot load %s\n", library);
    return EXIT_FAILURE;
  }

  cl_platform_id platform;
  cl_device_id device;
  char name[256];
  check(CL(clGetPlatformIDs)(1, &platform, NULL), "finding a platform");
  check(CL(clGetPlatformInfo)(platform, CL_PLATFORM_NAME, sizeof name, name, NULL), "clGetPlatformInfo");
  printf("Platform: %s\n", name);
  check(CL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_DEFAULT, 1, &device, NULL), "finding a device");
  cl_int status;
  cl_context context = CL(clCreateContext)(NULL, 1, &device, NULL, NULL, &status);
  check(status, "clCreateContext");
  cl_command_queue queue = create_queue(context, device, &status);
  check(status, "making a queue");

  const char* source = "kernel void square(global int* out) { int i = get_global_id(0); out[i] = i * i; }";
  cl_program program = CL(clCreateProgramWithSource)(context, 1, &source, NULL, &status);
  check(status, "clCreateProgramWithSource");
  check(CL(clBuildProgram)(program, 1, &device, "", NULL, NULL), "clBuildProgram");
  cl_kernel kernel = CL(clCreateKernel)(program, "square", &status);
  check(status, "clCreateKernel");

  cl_int squares[100];
  const size_t size = sizeof squares / sizeof *squares;
  cl_mem buffer = CL(clCreateBuffer)(context, 0, sizeof squares, NULL, &status);
  check(status, "clCreateBuffer");
  check(CL(clSetKernelArg)(kernel, 0, sizeof buffer, &buffer), "clSetKernelArg");
  check(CL(clEnqueueNDRangeKernel)(queue, kernel, 1, NULL, &size, NULL, 0, NULL, NULL), "the launch");
  check(CL(clEnqueueReadBuffer)(queue, buffer, CL_TRUE, 0, sizeof squares, squares, 0, NULL, NULL),
        "reading");

  CL(clReleaseMemObject)(buffer);
  CL(clReleaseKernel)(kernel);
  CL(clReleaseProgram)(program);
  CL(clReleaseCommandQueue)(queue);
  CL(clReleaseContext)(context);

  int wrong = 0;
  for (int i = 0; i < (int)size; ++i) wrong += squares[i] != i * i;
  puts(wrong == 0 ? "Result:   all values match the host's" : "Result:   values differ from the host's");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

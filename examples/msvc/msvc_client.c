// A program for MSVC's ABI that passes a struct to a kernel by value. With MSVC, the OpenCL headers cannot
// give vector types their OpenCL C alignment, so each struct must declare it.
//
//     cl msvc_client.c /I SDK\include SDK\lib\OpenCL.lib
#include "../common.h"

typedef struct {
  cl_char shift;
  __declspec(align(16)) cl_int4 steps;
  cl_long start;  // Not `long`, which has 32 bits on Windows.
} Walk;

static const char* const source =
    "typedef struct { char shift; int4 steps; long start; } Walk;\n"
    "kernel void walk(Walk walk, global long4* places) {\n"
    "  int i = get_global_id(0);\n"
    "  places[i] = walk.start + convert_long4(walk.steps * i << walk.shift);\n"
    "}\n";

enum { count = 1000 };

static cl_long places[count][4];

int main(void) {
  static const Walk walk = {3, {{1, 20, 300, 4000}}, 5000000000};

  const Session session = open_session();
  cl_kernel kernel = build_kernel(&session, source, "", "walk");
  cl_mem buffer = create_buffer(&session, sizeof places, NULL);
  check(clSetKernelArg(kernel, 0, sizeof walk, &walk), "clSetKernelArg");
  check(clSetKernelArg(kernel, 1, sizeof buffer, &buffer), "clSetKernelArg");
  const size_t size = count;
  check(clEnqueueNDRangeKernel(session.queue, kernel, 1, NULL, &size, NULL, 0, NULL, NULL), "the launch");
  check(clEnqueueReadBuffer(session.queue, buffer, CL_TRUE, 0, sizeof places, places, 0, NULL, NULL),
        "reading");
  clReleaseMemObject(buffer);
  clReleaseKernel(kernel);
  close_session(&session);

  unsigned wrong = 0;
  for (int i = 0; i < count; ++i)
    for (int lane = 0; lane < 4; ++lane)
      wrong += places[i][lane] != walk.start + (walk.steps.s[lane] * i << walk.shift);
  return report(wrong, 4 * count);
}

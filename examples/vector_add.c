// Adds two vectors, one element per work-item.
//
//     cc vector_add.c -lOpenCL -o vector_add
#include "common.h"

enum { count = 1 << 22 };

static const char* const source =
    "kernel void add(global const float* a, global const float* b, global float* sum) {\n"
    "  size_t i = get_global_id(0);\n"
    "  sum[i] = a[i] + b[i];\n"
    "}\n";

static float a[count], b[count], sum[count];

int main(void) {
  for (size_t i = 0; i < count; ++i) {
    a[i] = (float)i;
    b[i] = (float)(i % 1000) / 2;
  }

  const Session session = open_session();
  cl_kernel kernel = build_kernel(&session, source, "", "add");
  const cl_mem buffers[] = {create_buffer(&session, sizeof a, a), create_buffer(&session, sizeof b, b),
                            create_buffer(&session, sizeof sum, NULL)};
  for (cl_uint i = 0; i < 3; ++i)
    check(clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]), "clSetKernelArg");

  // With no local size, the platform chooses the work-groups.
  const size_t global_size = count;
  const double seconds = time_kernel(&session, kernel, 1, &global_size, NULL);
  printf("Time:     %.3f ms, %.1f GB/s\n", seconds * 1e3, 3 * sizeof sum / seconds * 1e-9);
  check(clEnqueueReadBuffer(session.queue, buffers[2], CL_TRUE, 0, sizeof sum, sum, 0, NULL, NULL),
        "clEnqueueReadBuffer");

  for (cl_uint i = 0; i < 3; ++i) clReleaseMemObject(buffers[i]);
  clReleaseKernel(kernel);
  close_session(&session);

  size_t wrong = 0;
  for (size_t i = 0; i < count; ++i) wrong += sum[i] != a[i] + b[i];
  return report(wrong, count);
}

// Multiplies two square matrices. Each work-group makes one tile of the product, and shares the tiles that it
// reads through local memory.
//
//     cc matrix_product.c -lOpenCL -o matrix_product
#include "common.h"

enum { side = 512, tile = 16 };  // The side must be a multiple of the tile.

static const char* const source =
    "kernel void multiply(global const float* a, global const float* b, global float* product) {\n"
    "  local float a_tile[TILE][TILE], b_tile[TILE][TILE];\n"
    "  int side = get_global_size(0), column = get_global_id(0), row = get_global_id(1);\n"
    "  int x = get_local_id(0), y = get_local_id(1);\n"
    "  float sum = 0;\n"
    "  for (int start = 0; start < side; start += TILE) {\n"
    "    a_tile[y][x] = a[row * side + start + x];\n"
    "    b_tile[y][x] = b[(start + y) * side + column];\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    for (int k = 0; k < TILE; ++k) sum += a_tile[y][k] * b_tile[k][x];\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "  }\n"
    "  product[row * side + column] = sum;\n"
    "}\n";

static float a[side][side], b[side][side], product[side][side];

static size_t count_wrong(void) {
  size_t wrong = 0;
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column) {
      float sum = 0;
      for (int k = 0; k < side; ++k) sum += a[row][k] * b[k][column];
      wrong += product[row][column] != sum;
    }
  }
  return wrong;
}

int main(void) {
  // Sums of small integers are exact in any order, so the check needs no tolerance.
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column) {
      a[row][column] = (float)((3 * row + column) % 17 - 8);
      b[row][column] = (float)((row + 5 * column) % 13 - 6);
    }
  }

  const Session session = open_session();
  char options[32];
  snprintf(options, sizeof options, "-DTILE=%d", tile);
  cl_kernel kernel = build_kernel(&session, source, options, "multiply");
  const cl_mem buffers[] = {create_buffer(&session, sizeof a, a), create_buffer(&session, sizeof b, b),
                            create_buffer(&session, sizeof product, NULL)};
  for (cl_uint i = 0; i < 3; ++i)
    check(clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]), "clSetKernelArg");

  const size_t global_size[] = {side, side};
  const size_t local_size[] = {tile, tile};
  const double seconds = time_kernel(&session, kernel, 2, global_size, local_size);
  printf("Time:     %.3f ms, %.1f GFLOP/s\n", seconds * 1e3, 2.0 * side * side * side / seconds * 1e-9);
  check(clEnqueueReadBuffer(session.queue, buffers[2], CL_TRUE, 0, sizeof product, product, 0, NULL, NULL),
        "clEnqueueReadBuffer");

  for (cl_uint i = 0; i < 3; ++i) clReleaseMemObject(buffers[i]);
  clReleaseKernel(kernel);
  close_session(&session);
  return report(count_wrong(), (size_t)side * side);
}

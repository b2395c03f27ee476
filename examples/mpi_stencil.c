// Heat spreads over a plate that is cut into strips, one for each MPI rank. After each step, neighbours
// exchange the rows at their edges.
//
//     mpicc mpi_stencil.c -lOpenCL -o mpi_stencil && mpirun -n 2 --bind-to core ./mpi_stencil
#include <mpi.h>

#include "common.h"

enum { width = 512, strip_rows = 128, steps = 50 };

// A strip has a halo: one more row above and below.
static const char* const source =
    "kernel void spread(global const float* from, global float* to, int width) {\n"
    "  int i = get_global_id(1) * width + get_global_id(0);\n"
    "  to[i] = 0.25f * ((from[i - 1] + from[i + 1]) + (from[i - width] + from[i + width]));\n"
    "}\n";

typedef float Row[width];

/// Allocates and initialises `count` rows, starting at row `first`, of a plate that has `height` rows and a
/// border of zeros.
static Row* initial_rows(int first, int count, int height) {
  Row* rows = calloc(count, sizeof(Row));
  for (int y = 0; y < count; ++y)
    for (int x = 1; x < width - 1; ++x)
      if (first + y > 0 && first + y < height - 1) rows[y][x] = (float)((x * 7 + (first + y) * 13) % 101);
  return rows;
}

/// Sends row `sent` to rank `to`, and receives the halo row `received` from rank `from`.
static void exchange(const Session* session, cl_mem strip, size_t sent, int to, size_t received, int from) {
  Row row;
  check(
      clEnqueueReadBuffer(session->queue, strip, CL_TRUE, sent * sizeof row, sizeof row, row, 0, NULL, NULL),
      "reading an edge");
  MPI_Sendrecv_replace(row, width, MPI_FLOAT, to, 0, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (from == MPI_PROC_NULL) return;
  check(clEnqueueWriteBuffer(session->queue, strip, CL_TRUE, received * sizeof row, sizeof row, row, 0, NULL,
                             NULL),
        "writing the halo");
}

/// Simulates the whole plate on the host, and compares its inner rows with the devices' results.
static int compare_with_host(Row* inner, int height) {
  Row* plates[2] = {initial_rows(0, height, height), initial_rows(0, height, height)};
  for (int step = 0; step < steps; ++step) {
    Row* from = plates[step % 2];
    for (int y = 1; y < height - 1; ++y)
      for (int x = 1; x < width - 1; ++x)
        plates[1 - step % 2][y][x] =
            0.25f * ((from[y][x - 1] + from[y][x + 1]) + (from[y - 1][x] + from[y + 1][x]));
  }
  size_t wrong = 0;
  for (int y = 1; y < height - 1; ++y)
    for (int x = 0; x < width; ++x) wrong += inner[y - 1][x] != plates[steps % 2][y][x];
  free(plates[0]);
  free(plates[1]);
  return report(wrong, (size_t)width * (height - 2));
}

int main(int count, char** words) {
  MPI_Init(&count, &words);
  int rank;
  int ranks;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int above = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  const int below = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;
  const int height = ranks * strip_rows + 2;

  const Session session = open_session();
  cl_uint units = 0;
  check(clGetDeviceInfo(session.device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL),
        "clGetDeviceInfo");
  printf("Rank %d has %u compute units\n", rank, units);
  cl_kernel kernel = build_kernel(&session, source, NULL, "spread");
  Row* rows = initial_rows(rank * strip_rows, strip_rows + 2, height);
  const size_t bytes = (strip_rows + 2) * sizeof(Row);
  const cl_mem strips[2] = {create_buffer(&session, bytes, rows), create_buffer(&session, bytes, rows)};

  const cl_int row_length = width;
  const size_t offset[2] = {1, 1};
  const size_t size[2] = {width - 2, strip_rows};
  check(clSetKernelArg(kernel, 2, sizeof row_length, &row_length), "clSetKernelArg");
  for (int step = 0; step < steps; ++step) {
    cl_mem to = strips[1 - step % 2];
    check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &strips[step % 2]), "clSetKernelArg");
    check(clSetKernelArg(kernel, 1, sizeof(cl_mem), &to), "clSetKernelArg");
    check(clEnqueueNDRangeKernel(session.queue, kernel, 2, offset, size, NULL, 0, NULL, NULL), "the launch");
    exchange(&session, to, 1, above, strip_rows + 1, below);
    exchange(&session, to, strip_rows, below, 0, above);
  }

  check(clEnqueueReadBuffer(session.queue, strips[steps % 2], CL_TRUE, 0, bytes, rows, 0, NULL, NULL),
        "reading");
  Row* inner = rank == 0 ? calloc(height, sizeof(Row)) : NULL;
  MPI_Gather(rows + 1, strip_rows * width, MPI_FLOAT, inner, strip_rows * width, MPI_FLOAT, 0,
             MPI_COMM_WORLD);
  const int status = rank == 0 ? compare_with_host(inner, height) : EXIT_SUCCESS;

  free(inner);
  free(rows);
  clReleaseMemObject(strips[0]);
  clReleaseMemObject(strips[1]);
  clReleaseKernel(kernel);
  close_session(&session);
  MPI_Finalize();
  return status;
}

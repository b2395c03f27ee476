// Least squares: a matrix times a vector by rows, and then its transpose by columns.
//! buffer A float 9437184 uniform -1 1
//! buffer x float 3072 uniform -1 1
//! buffer tmp float 3072 zero
//! buffer y float 3072 zero
//! launch by_rows 3072 32 A x tmp int:3072 int:3072
//! launch by_columns 3072 32 A y tmp int:3072 int:3072
//! check y 1e-2
__kernel void by_rows(__global const float *A, __global const float *x, __global float *tmp, int nx, int ny) {
  int i = get_global_id(0);
  if (i >= nx) return;
  float sum = 0;
  for (int j = 0; j < ny; j++) sum += A[i * ny + j] * x[j];
  tmp[i] = sum;
}

__kernel void by_columns(__global const float *A, __global float *y, __global const float *tmp, int nx, int ny) {
  int j = get_global_id(0);
  if (j >= ny) return;
  float sum = 0;
  for (int i = 0; i < nx; i++) sum += A[i * ny + j] * tmp[i];
  y[j] = sum;
}

// Physics: a Jacobi step ported from a loop nest, so dimension 0 selects the row and accesses are strided.
//! buffer u float 4194304 uniform 0 100
//! buffer v float 4194304 zero
//! launch relax 2048x2048 16x16 u v int:2048 int:2048
//! check v 1e-5
#define AT(i, j) ((i) * cols + (j))
__kernel void relax(__global float *u, __global float *v, int rows, int cols)
{
    int i = get_global_id(0);
    int j = get_global_id(1);
    if (i > 0 && i < rows - 1 && j > 0 && j < cols - 1)
        v[AT(i, j)] = 0.2f * (u[AT(i, j)] + u[AT(i - 1, j)] + u[AT(i + 1, j)] + u[AT(i, j - 1)] + u[AT(i, j + 1)]);
}

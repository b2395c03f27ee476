// Fluids: one D2Q9 lattice Boltzmann step, with periodic boundaries (by %) and bounce-back at obstacles.
//! buffer f float 9437184 uniform 0.05 0.15
//! buffer solid uchar 1048576 uniform 0 1.05
//! buffer g float 9437184 zero
//! launch collide_and_stream 1024x1024 64x1 g f solid int:1024 int:1024 float:1.7
//! check g 1e-4
__constant int cx[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
__constant int cy[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
__constant int opposite[9] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
__constant float w[9] = {4.0f/9, 1.0f/9, 1.0f/9, 1.0f/9, 1.0f/9, 1.0f/36, 1.0f/36, 1.0f/36, 1.0f/36};
#define AT(q, x, y) ((q) * nx * ny + (y) * nx + (x))

__kernel void collide_and_stream(__global float *g, __global float *f, __global uchar *solid,
                                 const int nx, const int ny, const float omega)
{
    int x = get_global_id(0), y = get_global_id(1), q;
    float p[9], rho = 0.0f, ux = 0.0f, uy = 0.0f;
    for (q = 0; q < 9; q++) {
        p[q] = f[AT(q, (x - cx[q] + nx) % nx, (y - cy[q] + ny) % ny)];
        rho += p[q]; ux += cx[q] * p[q]; uy += cy[q] * p[q];
    }
    if (solid[y * nx + x]) {
        for (q = 0; q < 9; q++) g[AT(q, x, y)] = p[opposite[q]];
        return;
    }
    ux /= rho; uy /= rho;
    for (q = 0; q < 9; q++) {
        float cu = 3.0f * (cx[q] * ux + cy[q] * uy);
        float eq = w[q] * rho * (1.0f + cu + 0.5f * cu * cu - 1.5f * (ux * ux + uy * uy));
        g[AT(q, x, y)] = p[q] + omega * (eq - p[q]);
    }
}

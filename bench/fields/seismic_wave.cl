// Seismology: one time step of an eighth-order acoustic wave equation, with ids in the style of CUDA.
//! buffer now float 4194304 uniform -1 1
//! buffer speed float 4194304 uniform 0.1 0.2
//! buffer next float 4194304 uniform -1 1
//! launch advance 2048x2048 32x8 next now speed int:2048 int:2048
//! check next 1e-3 0.001
__constant float c[5] = {-2.847222f, 1.6f, -0.2f, 0.025397f, -0.001786f};
__kernel void advance(__global float* next, __global const float* now, __global const float* speed, int nx, int ny) {
  int x = get_group_id(0) * get_local_size(0) + get_local_id(0);
  int y = get_group_id(1) * get_local_size(1) + get_local_id(1);
  if (x < 4 || y < 4 || x >= nx - 4 || y >= ny - 4) return;
  int at = y * nx + x;
  float laplacian = 2 * c[0] * now[at];
  for (int r = 1; r <= 4; r++) laplacian += c[r] * (now[at - r] + now[at + r] + now[at - r * nx] + now[at + r * nx]);
  next[at] = 2 * now[at] - next[at] + speed[at] * speed[at] * laplacian;
}

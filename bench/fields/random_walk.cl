// Radiation transport: photons that scatter until absorbed, with a 64-bit random number generator and doubles.
//! buffer depth double 131072 zero
//! launch photons 131072 auto depth ulong:12345 double:0.9
//! check depth 1e-6
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef struct { ulong state, step; } rng;
static uint next(rng *r) {
  ulong old = r->state;
  r->state = old * 6364136223846793005UL + r->step;
  return rotate((uint)(((old >> 18) ^ old) >> 27), 32 - (uint)(old >> 59));
}
static double uniform(rng *r) { return (next(r) + 0.5) / 4294967296.0; }

kernel void photons(global double *depth, ulong seed, double albedo) {
  rng r = {seed + get_global_id(0) * 0x9E3779B97F4A7C15UL, 2 * get_global_id(0) + 1};
  double z = 0, mu = 1;
  for (;;) {
    z -= mu * log(uniform(&r));
    if (z < 0 || uniform(&r) > albedo) break;
    mu = cos(M_PI * uniform(&r));
  }
  depth[get_global_id(0)] = z;
}

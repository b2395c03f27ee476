// Finance: Monte Carlo paths, with a 64-bit random number generator in a struct that is passed by pointer.
//! buffer payoff float 65536 zero
//! launch paths 65536 auto payoff int:64 float:100 float:95 float:0.25
//! check payoff 1e-3
typedef struct { ulong state, increment; } rng_t;

uint next_u32(rng_t *r) {
  ulong old = r->state;
  r->state = old * 6364136223846793005UL + r->increment;
  uint bits = (uint)(((old >> 18) ^ old) >> 27), turn = old >> 59;
  return (bits >> turn) | (bits << ((-turn) & 31));
}
float next_float(rng_t *r) { return ((next_u32(r) >> 8) + 1) * (1.0f / 16777216.0f); }

kernel void paths(global float *payoff, int steps, float spot, float strike, float sigma) {
  rng_t r;
  r.state = get_global_id(0) * 2654435761UL + 1;
  r.increment = 2 * get_global_id(0) + 1;
  float dt = 1.0f / steps, s = spot, mean = 0;
  for (int t = 0; t < steps; t++) {
    float u = next_float(&r), v = next_float(&r);
    float z = sqrt(-2.0f * log(u)) * cos(6.2831853f * v);
    s *= exp(-0.5f * sigma * sigma * dt + sigma * sqrt(dt) * z);
    mean += s;
  }
  mean /= steps;
  payoff[get_global_id(0)] = mean > strike ? mean - strike : 0;
}

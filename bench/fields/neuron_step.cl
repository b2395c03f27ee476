// Neuroscience: 20 Euler steps of the Hodgkin-Huxley equations, in doubles.
//! buffer state double 262144 uniform 0.05 0.6
//! buffer input double 65536 uniform 0 20
//! launch integrate 65536 64 state input int:65536 double:0.01
//! check state 1e-6
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
static double rate(double x, double scale) { return fabs(x) < 1e-7 ? scale : x / (exp(x / scale) - 1.0); }
__kernel void integrate(__global double* state, __global const double* input, int cells, double dt) {
  int c = get_global_id(0);
  if (c >= cells) return;
  double v = state[c], m = state[cells + c], h = state[2 * cells + c], n = state[3 * cells + c];
  for (int step = 0; step < 20; step++) {
    double current = 120 * pow(m, 3) * h * (v - 115) + 36 * pow(n, 4) * (v + 12) + 0.3 * (v - 10.6);
    m += dt * (0.1 * rate(25 - v, 10) * (1 - m) - 4 * exp(-v / 18) * m);
    h += dt * (0.07 * exp(-v / 20) * (1 - h) - h / (exp((30 - v) / 10) + 1));
    n += dt * (0.01 * rate(10 - v, 10) * (1 - n) - 0.125 * exp(-v / 80) * n);
    v += dt * (input[c] - current);
  }
  state[c] = v, state[cells + c] = m, state[2 * cells + c] = h, state[3 * cells + c] = n;
}

// Logistics: one squaring of a distance matrix in the (min, +) semiring.
//! buffer cost int 409600 uniform 1 10000
//! buffer best int 409600 zero
//! launch square 640x640 16x16 best cost uint:640
//! check best 0
__kernel void square(__global int* best, __global const int* cost, const unsigned int n) {
  unsigned int from = get_global_id(0), to = get_global_id(1);
  int least = cost[from * n + to];
  for (unsigned int via = 0; via < n; via++) {
    int detour = cost[from * n + via] + cost[via * n + to];
    if (detour < least) least = detour;
  }
  best[from * n + to] = least;
}

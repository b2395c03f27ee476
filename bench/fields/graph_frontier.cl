// Graphs: one round of shortest paths from a sparse frontier, with structs and atomic minima.
//! buffer first int 524289 ramp 1 12
//! buffer edges int 8388608 uniform 0 524288
//! buffer active uchar 524288 uniform 0 4
//! buffer cost int 524288 uniform 0 1000
//! buffer next int 524288 uniform 500 2000
//! launch relax_edges 524288 256 first edges active cost next int:524288
//! check next 0
typedef struct { int target; int weight; } Edge;
__kernel void relax_edges(const __global int* first, const __global Edge* edges, __global uchar* active,
                          __global int* cost, __global int* next, const int nodes) {
  int tid = get_global_id(0);
  if (tid < nodes && active[tid] == 0) {
    for (int e = first[tid]; e < first[tid + 1]; e++) {
      Edge edge = edges[e];
      int offer = cost[tid] + (edge.weight & 255);
      if (offer < next[edge.target]) atomic_min(&next[edge.target], offer);
    }
  }
}

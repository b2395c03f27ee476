// Machine learning: inference with a forest of 32 decision trees of depth 8.
//! buffer rows float 1048576 uniform 0 1
//! buffer feature int 16384 uniform 0 16
//! buffer threshold float 16384 uniform 0 1
//! buffer score float 65536 zero
//! launch predict 65536 128 score rows feature threshold int:32
//! check score 1e-4
__kernel void predict(__global float* score, __global const float* rows, __global const int* feature,
                      __global const float* threshold, int trees) {
  __global const float* row = rows + 16 * get_global_id(0);
  float votes = 0.0f;
  for (int t = 0; t < trees; t++) {
    int node = 1;
    while (node < 256) node = 2 * node + (row[feature[t * 512 + node]] > threshold[t * 512 + node]);
    votes += threshold[t * 512 + node];
  }
  score[get_global_id(0)] = votes / trees;
}

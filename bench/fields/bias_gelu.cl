// Array libraries: generated code that decodes a flat 64-bit index, in a grid-stride loop.
//! buffer in float 6291456 uniform -4 4
//! buffer bias float 96 uniform -1 1
//! buffer out float 6291456 zero
//! launch bias_gelu 16384 128 out in bias ulong:6291456 ulong:96 ulong:4096
//! check out 1e-4
__kernel void bias_gelu(__global float *out, __global float *in, __global float *bias, long n, long channels,
                        long plane)
{
  int lid = get_local_id(0);
  int gsize = get_global_size(0);
  int work_group_start = get_local_size(0) * get_group_id(0);
  long i;
  for (i = work_group_start + lid; i < n; i += gsize) {
    float v = in[i] + bias[(i / plane) % channels];
    out[i] = 0.5f * v * (1.0f + tanh(0.7978845608f * (v + 0.044715f * v * v * v)));
  }
}

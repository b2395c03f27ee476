// Audio: a 64-tap filter over interleaved stereo samples of 16 bits.
//! buffer samples uchar 4194816 uniform 0 256
//! buffer taps float 64 uniform -0.1 0.1
//! buffer out float 2097152 zero
//! launch filter 1048576 128 out samples taps int:64
//! check out 1e-2 0.001
__kernel void filter(__global float2* out, __global const short2* samples, __constant float* taps, int count) {
  const size_t frame = get_global_id(0);
  float2 sum = (float2)(0.0f, 0.0f);
  for (int t = 0; t < count; t++) sum += taps[t] * convert_float2(samples[frame + t]) / 32768.0f;
  out[frame] = clamp(sum, -1.0f, 1.0f);
}

// Composites rays through a volume of 8-bit RGBA, with trilinear filtering.
//! image volume uchar 64 64 64
//! buffer out float 262144 zero
//! launch cast 256x256 16x16 out volume int:64
//! check out 1e-2
//! large image volume uchar 256 256 256
//! large buffer out float 16777216 zero
//! large launch cast 2048x2048 16x16 out volume int:256
constant sampler_t smooth = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;

kernel void cast(global float4* out, read_only image3d_t volume, int steps) {
  int x = get_global_id(0), y = get_global_id(1);
  float4 p = (float4)((float)x / get_global_size(0), (float)y / get_global_size(1), 0, 0);
  float4 step = (float4)(0.2f * (0.5f - p.xy), 1, 0) / steps, sum = 0;
  for (int i = 0; i < steps; ++i, p += step) {
    float4 colour = read_imagef(volume, smooth, p);
    sum += (1 - sum.w) * 0.02f * colour;
  }
  out[y * get_global_size(0) + x] = sum;
}

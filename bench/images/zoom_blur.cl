// Averages bilinear samples of a float image along a line towards its centre, with mirrored edges.
//! image photo float 512 512
//! buffer out float 1048576 zero
//! launch blur 512x512 16x16 out photo float:0.004
//! check out 1e-2
//! large image photo float 4096 4096
//! large buffer out float 67108864 zero
//! large launch blur 4096x4096 16x16 out photo float:0.0005
constant sampler_t mirrored = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_LINEAR;

kernel void blur(global float4* out, read_only image2d_t photo, float strength) {
  int x = get_global_id(0), y = get_global_id(1);
  float2 p = ((float2)(x, y) + 0.5f) / convert_float2(get_image_dim(photo)) - 0.5f;
  float4 sum = 0;
  for (int i = -6; i < 6; ++i) sum += read_imagef(photo, mirrored, 0.5f + p * (1 + i * strength));
  out[y * get_global_size(0) + x] = sum / 12;
}

// A 5 by 5 unsharp mask of an 8-bit RGBA image, with integer coordinates.
//! image photo uchar 1024 1024
//! buffer out uchar 4194304 zero
//! launch sharpen 1024x1024 16x16 out photo float:0.7
//! check out 1e-2 0.01
//! large image photo uchar 8192 8192
//! large buffer out uchar 268435456 zero
//! large launch sharpen 8192x8192 16x16 out photo float:0.7
constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void sharpen(global uchar4* out, read_only image2d_t photo, float amount) {
  int2 p = (int2)(get_global_id(0), get_global_id(1));
  float4 mean = 0;
  for (int y = -2; y <= 2; ++y)
    for (int x = -2; x <= 2; ++x) mean += read_imagef(photo, edge, p + (int2)(x, y));
  float4 own = read_imagef(photo, edge, p);
  out[p.y * get_global_size(0) + p.x] = convert_uchar4_sat_rte(255 * (own + amount * (own - mean / 25)));
}

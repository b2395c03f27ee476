// Procedural graphics: six octaves of gradient noise, with a hash for the gradients.
//! buffer height float 1048576 zero
//! launch terrain 1024x1024 8x8 height int:6
//! check height 1e-2 0.001
float corner(int2 cell, float2 offset) {
  uint h = cell.x * 374761393u + cell.y * 668265263u;
  h = (h ^ (h >> 13)) * 1274126177u;
  switch (h >> 30) {
    case 0: return offset.x + offset.y;
    case 1: return offset.x - offset.y;
    case 2: return offset.y - offset.x;
    default: return -offset.x - offset.y;
  }
}
float noise(float2 p) {
  float2 base, f = fract(p, &base), u = smoothstep(0.0f, 1.0f, f);
  int2 c = convert_int2(base);
  return mix(mix(corner(c, f), corner(c + (int2)(1, 0), f - (float2)(1, 0)), u.x),
             mix(corner(c + (int2)(0, 1), f - (float2)(0, 1)), corner(c + 1, f - 1), u.x), u.y);
}
kernel void terrain(global float* height, int octaves) {
  float2 p = (float2)(get_global_id(0), get_global_id(1)) / 128;
  float sum = 0, amplitude = 1;
  for (int o = 0; o < octaves; o++, p *= 2, amplitude *= 0.5f) sum += amplitude * noise(p);
  height[get_global_id(1) * 1024 + get_global_id(0)] = sum;
}

// Astronomy: the angular correlation function, as a histogram of all pairs with global atomics.
//! buffer sky float 8192 uniform -0.57 0.57
//! buffer bins uint 64 zero
//! launch correlate 2048 64 bins sky int:2048
//! check bins 1e-2
kernel void correlate(global uint* bins, global const float4* sky, int count) {
  float3 mine = sky[get_global_id(0)].xyz;
  for (int other = 0; other < count; ++other) {
    float angle = acos(dot(mine, sky[other].xyz));
    atomic_inc(&bins[min((int)(angle * 20), 63)]);
  }
}

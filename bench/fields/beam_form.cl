// Ultrasound: delay-and-sum beam forming, with linear interpolation between samples.
//! buffer echoes float 262144 uniform -1 1
//! buffer picture float 131072 zero
//! launch delay_and_sum 256x512 16x8 picture echoes int:64 int:4096
//! check picture 1e-2 0.01
kernel void delay_and_sum(global float* picture, global float* echoes, int elements, int samples) {
  int ix = get_global_id(0), iz = get_global_id(1);
  float x = ix * 0.25f, z = 5 + iz * 0.2f, total = 0;
  for (int e = 0; e < elements; e++) {
    float delay = (z + sqrt((x - e) * (x - e) + z * z)) * 17.0f;
    int s = (int)delay;
    if (s + 1 >= samples || fabs(x - e) > z) continue;
    total += mix(echoes[e * samples + s], echoes[e * samples + s + 1], delay - s);
  }
  picture[iz * get_global_size(0) + ix] = total;
}

// Statistical physics: a Metropolis sweep of one colour of an Ising lattice, with a counter-based generator.
//! buffer black uchar 2097152 uniform 0 2
//! buffer white uchar 2097152 uniform 0 2
//! launch sweep 1024x2048 64x2 black white uint:42 float:0.44
//! check black 0 0.001
uint philox(uint2 counter, uint key) {
  for (int round = 0; round < 10; round++, key += 0x9E3779B9u)
    counter = (uint2)(mul_hi(0xD256D193u, counter.x) ^ key ^ counter.y, 0xD256D193u * counter.x);
  return counter.x;
}
__kernel void sweep(__global char* mine, __global const char* other, uint seed, float beta) {
  const int w = get_global_size(0), h = get_global_size(1), x = get_global_id(0), y = get_global_id(1);
  const int side = (y % 2) ? (x + 1) % w : (x + w - 1) % w;
  int up = other[y * w + x] + other[y * w + side] + other[(y + 1) % h * w + x] + other[(y + h - 1) % h * w + x];
  float change = 2.0f * (2 * mine[y * w + x] - 1) * (2 * up - 4);
  if (philox((uint2)(x, y), seed) * 0x1p-32f < exp(-beta * change)) mine[y * w + x] ^= 1;
}

// Sorting: each work-item counts the radix digits of its own chunk in a private array, and computes the chunk's CRC.
//! buffer keys uint 4194304 uniform 0 4294967295
//! buffer counts uint 262144 zero
//! buffer checks uint 16384 zero
//! launch count_digits 16384 64 keys counts checks uint:256 uint:8
//! check counts 0
//! check checks 0
#define RADIX 16
__kernel void count_digits(const __global uint *keys, __global uint *counts, __global uint *checks, uint chunk,
                           uint shift)
{
  uint mine[RADIX], crc = ~0u;
  for (int d = 0; d < RADIX; d++) mine[d] = 0;
  const uint start = get_global_id(0) * chunk;
  for (uint i = start; i < start + chunk; i++) {
    uint key = keys[i];
    mine[(key >> shift) % RADIX]++;
    crc ^= key & 0xff;
    for (int b = 0; b < 8; b++) crc = crc & 1 ? (crc >> 1) ^ 0xEDB88320 : crc >> 1;
  }
  for (int d = 0; d < RADIX; d++) counts[d * get_global_size(0) + get_global_id(0)] = mine[d];
  checks[get_global_id(0)] = ~crc;
}

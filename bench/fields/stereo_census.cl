// Robotics: stereo matching by the Hamming distance between census signatures.
//! buffer left uint 614400 uniform 0 4294967295
//! buffer right uint 614400 uniform 0 4294967295
//! buffer disparity uchar 307200 zero
//! launch match 640x480 auto disparity left right int:640 int:64
//! check disparity 0
kernel void match(global uchar* disparity, global const ulong* left, global const ulong* right, int width, int range) {
  const int x = get_global_id(0), y = get_global_id(1);
  int best = 0, lowest = INT_MAX;
  for (int d = 0; d < range && d <= x; ++d) {
    int distance = popcount(left[y * width + x] ^ right[y * width + x - d]);
    if (distance < lowest) lowest = distance, best = d;
  }
  disparity[y * width + x] = best;
}

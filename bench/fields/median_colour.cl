// Photography: a 3x3 median of RGBA bytes, by a bubble sort of a private array.
//! buffer photo uchar 8294400 uniform 0 256
//! buffer out uchar 8294400 zero
//! launch median 1920x1088 16x16 out photo int:1920 int:1080
//! check out 0
__kernel void median(__global uchar4* out, __global const uchar4* photo, const int w, const int h)
{
  const int x = get_global_id(0), y = get_global_id(1);
  if(x >= w || y >= h) return;
  uchar4 v[9];
  int n = 0;
  for(int dy = -1; dy < 2; dy++)
    for(int dx = -1; dx < 2; dx++)
      v[n++] = photo[mad24(min(max(y + dy, 0), h - 1), w, min(max(x + dx, 0), w - 1))];
  for(int i = 0; i < 5; i++)
    for(int j = 8; j > i; j--)
    {
      const uchar4 low = min(v[j - 1], v[j]);
      v[j] = max(v[j - 1], v[j]);
      v[j - 1] = low;
    }
  out[mad24(y, w, x)] = v[4];
}

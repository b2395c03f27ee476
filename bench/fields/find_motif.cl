// Text search: a byte-by-byte comparison that nearly always exits early, and a counter of matches.
//! buffer text uchar 8388640 uniform 97 101
//! buffer motif uchar 8 uniform 97 101
//! buffer marks uchar 8388608 zero
//! buffer count uint 1 zero
//! launch find 8388608 128 text motif int:7 marks count
//! check marks 0
//! check count 0
bool matches(__global const uchar *at, __constant uchar *motif, int length) {
  for (int k = 0; k < length; k++)
    if (at[k] != motif[k]) return false;
  return true;
}

__kernel void find(__global const uchar *text, __constant uchar *motif, int length, __global uchar *marks,
                   volatile __global uint *count) {
  size_t i = get_global_id(0);
  if (matches(text + i, motif, length)) {
    marks[i] = 1;
    atomic_inc(count);
  }
}

// Genomics: a local alignment score for each read, with one row of the scoring matrix in a private array.
//! buffer reads uchar 1048576 uniform 0 4
//! buffer pattern uchar 48 uniform 0 4
//! buffer scores int 16384 zero
//! launch align 16384 64 scores reads pattern int:64 int:48
//! check scores 0
#define MAX_PATTERN 64
#define MAX(a, b) ((a) > (b) ? (a) : (b))
__kernel void align(__global int *scores, __global const uchar *reads, __constant uchar *pattern,
                    int read_len, int pattern_len)
{
  int id = get_global_id(0), best = 0, i, j;
  short row[MAX_PATTERN + 1];
  __global const uchar *read = reads + id * read_len;
  for (j = 0; j <= pattern_len; j++) row[j] = 0;
  for (i = 0; i < read_len; i++) {
    short diagonal = 0;
    for (j = 1; j <= pattern_len; j++) {
      int h = diagonal + (read[i] == pattern[j - 1] ? 2 : -1);
      h = MAX(h, row[j] - 2);
      h = MAX(h, row[j - 1] - 2);
      h = MAX(h, 0);
      diagonal = row[j];
      row[j] = h;
      if (h > best) best = h;
    }
  }
  scores[id] = best;
}

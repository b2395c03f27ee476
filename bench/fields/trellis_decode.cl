// Communications: the forward pass of a Viterbi decoder, with one work-item for each of 64 states.
//! buffer symbols uchar 524288 uniform 0 256
//! buffer choices uchar 16777216 zero
//! launch forward 65536 64 choices symbols int:256
//! check choices 0
__kernel void forward(__global uchar* choices, __global const uchar2* symbols, int length) {
  __local int metric[2][64];
  const int state = get_local_id(0), packet = get_group_id(0);
  const int a = popcount(state & 0x2D) & 1 ? 255 : 0, b = popcount(state & 0x39) & 1 ? 255 : 0;
  metric[0][state] = state == 0 ? 0 : 1000;
  for (int t = 0; t < length; t++) {
    barrier(CLK_LOCAL_MEM_FENCE);
    uchar2 heard = symbols[packet * length + t];
    int cost = abs(heard.x - a) + abs(heard.y - b);
    int stay = metric[t & 1][state >> 1] + cost, flip = metric[t & 1][(state >> 1) + 32] + 510 - cost;
    metric[~t & 1][state] = min(stay, flip);
    choices[(packet * length + t) * 64 + state] = flip < stay;
  }
}

// Video: the sum of absolute differences of a 16x16 block, for each shift in a window.
//! buffer current uchar 245760 uniform 0 256
//! buffer previous uchar 262144 uniform 0 256
//! buffer scores ushort 245760 zero
//! launch sad 640x384 16x16 current previous scores int:640
//! check scores 0
__kernel void sad(__global const uchar *current, __global const uchar *previous, __global ushort *scores, int pitch)
{
    int bx = get_group_id(0) * 16, by = get_group_id(1) * 16;
    __global const uchar *a = current + by * pitch + bx;
    __global const uchar *b = previous + (by + get_local_id(1)) * pitch + bx + get_local_id(0);
    uint sum = 0;
    for (int y = 0; y < 16; y++, a += pitch, b += pitch) {
        for (int x = 0; x < 4; x++) {
            uchar4 d = abs_diff(vload4(x, a), vload4(x, b));
            sum += d.x + d.y + d.z + d.w;
        }
    }
    scores[get_global_id(1) * pitch + get_global_id(0)] = sum;
}

// Video: the DCT and quantisation of 8x8 blocks, one small work-group for each.
//! buffer frame uchar 4194304 uniform 0 256
//! buffer basis float 64 uniform -0.5 0.5
//! buffer steps float 64 uniform 4 40
//! buffer levels int 4194304 zero
//! launch dct 2048x2048 8x8 levels frame basis steps local:256 uint:2048
//! check levels 0 0.001
__kernel void dct(__global int *levels, __global uchar *frame, __global float *basis, __global float *steps,
                  __local float *between, const uint width)
{
    uint i = get_local_id(0), j = get_local_id(1);
    uint left = get_group_id(0) * 8, top = get_group_id(1) * 8;
    float acc = 0.0f;
    for (uint k = 0; k < 8; k++)
        acc += basis[j * 8 + k] * ((float)frame[(top + k) * width + left + i] - 128.0f);
    between[j * 8 + i] = acc;
    barrier(CLK_LOCAL_MEM_FENCE);
    acc = 0.0f;
    for (uint k = 0; k < 8; k++)
        acc += between[j * 8 + k] * basis[i * 8 + k];
    levels[(top + j) * width + left + i] = (int)round(acc / steps[j * 8 + i]);
}

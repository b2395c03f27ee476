// Machine learning: layer normalisation of half data, with one work-group per row and sums in local memory.
//! buffer x ushort 8388608 uniform 12000 16000
//! buffer gain float 1024 uniform 0.5 2
//! buffer y float 8388608 zero
//! launch norm 524288 64 x gain y int:1024 float:1e-5 local:256
//! check y 1e-3
float group_sum(float mine, local float *sums) {
    sums[get_local_id(0)] = mine;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = get_local_size(0) / 2; i > 0; i /= 2) {
        if (get_local_id(0) < i) sums[get_local_id(0)] += sums[get_local_id(0) + i];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    float all = sums[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    return all;
}

kernel void norm(global half *x, global float *gain, global float *y, int n, float eps, local float *sums) {
    x += get_group_id(0) * n;
    y += get_group_id(0) * n;
    float sum = 0.0f, squares = 0.0f;
    for (int i = get_local_id(0); i < n; i += get_local_size(0)) sum += vload_half(i, x);
    float mean = group_sum(sum, sums) / n;
    for (int i = get_local_id(0); i < n; i += get_local_size(0)) squares += pown(vload_half(i, x) - mean, 2);
    float scale = rsqrt(group_sum(squares, sums) / n + eps);
    for (int i = get_local_id(0); i < n; i += get_local_size(0)) y[i] = (vload_half(i, x) - mean) * scale * gain[i];
}

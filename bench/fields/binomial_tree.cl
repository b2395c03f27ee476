// Finance: binomial option pricing, with one work-group per option and two barriers per level of the tree.
//! buffer spot float 4096 uniform 5 30
//! buffer price float 4096 zero
//! launch binomial 261120 255 int:254 spot price local:4080 local:4080
//! check price 1e-2
__kernel void binomial(int steps, const __global float4 *spot, __global float4 *price, __local float4 *a,
                       __local float4 *b)
{
    unsigned int tid = get_local_id(0), bid = get_group_id(0);
    float4 s = spot[bid], dt = (0.25f + s * 0.1f) / (float)steps;
    float4 up = 0.3f * sqrt(dt), growth = exp(0.02f * dt), u = exp(up), d = 1.0f / u;
    float4 pu = (growth - d) / (u - d), pd = (1.0f - pu) / growth;
    pu /= growth;
    float4 profit = s * exp(up * (2.0f * tid - (float)steps)) - 15.0f;
    a[tid] = profit > 0 ? profit : 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int j = steps; j > 0; j -= 2) {
        if (tid < j) b[tid] = pd * a[tid] + pu * a[tid + 1];
        barrier(CLK_LOCAL_MEM_FENCE);
        if (tid < j - 1) a[tid] = pd * b[tid] + pu * b[tid + 1];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (tid == 0) price[bid] = a[0];
}

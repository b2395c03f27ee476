// Photography: an edge-preserving blur of packed pixels, with an exponential for each tap.
//! buffer src uchar 1048576 uniform 0 256
//! buffer dst uchar 1048576 zero
//! launch bilateral 512x512 auto src dst int:512 int:512 int:3 float:-0.0004 float:-0.08
//! check dst 0.02 0.001
__kernel void bilateral(__global const uchar4 *src, __global uchar4 *dst, int w, int h, int radius,
                        float colour_coeff, float space_coeff)
{
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (p.x >= w || p.y >= h) return;
    float4 centre = convert_float4(src[mad24(p.y, w, p.x)]), sum = (float4)(0.f);
    float total = 0.f;
    for (int dy = -radius; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++) {
            int2 q = clamp(p + (int2)(dx, dy), (int2)(0), (int2)(w - 1, h - 1));
            float4 value = convert_float4(src[mad24(q.y, w, q.x)]);
            float d = distance(value.xyz, centre.xyz);
            float weight = exp(d * d * colour_coeff + (dx * dx + dy * dy) * space_coeff);
            sum += weight * value;
            total += weight;
        }
    dst[mad24(p.y, w, p.x)] = convert_uchar4_sat_rte(sum / total);
}

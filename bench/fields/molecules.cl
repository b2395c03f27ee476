// Molecular dynamics: Lennard-Jones forces over a list of neighbours, with a cut-off.
//! buffer position float 131072 uniform 0 20
//! buffer neighbours int 3145728 uniform 0 32768
//! buffer force float 131072 zero
//! launch lennard_jones 32768 128 force position neighbours int:96 int:32768 float:150
//! check force 1e-3
__kernel void lennard_jones(__global float4 *force, __global float4 *position, __global int *neighbours,
                            const int count, const int atoms, const float cutoff2)
{
    uint idx = get_global_id(0);
    float4 mine = position[idx];
    float4 f = {0.0f, 0.0f, 0.0f, 0.0f};
    int j = 0;
    while (j < count) {
        float4 other = position[neighbours[j * atoms + idx]];
        float dx = mine.x - other.x, dy = mine.y - other.y, dz = mine.z - other.z;
        float r2 = dx * dx + dy * dy + dz * dz + 1.0f;
        if (r2 < cutoff2) {
            r2 = 1.0f / r2;
            float r6 = r2 * r2 * r2;
            float size = r2 * r6 * (48.0f * r6 - 24.0f);
            f.x += dx * size; f.y += dy * size; f.z += dz * size;
        }
        j++;
    }
    force[idx] = f;
}

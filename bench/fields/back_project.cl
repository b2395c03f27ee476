// Tomography: each pixel sums an interpolated sample from every view.
//! buffer sinogram float 92160 uniform 0 1
//! buffer slice float 131044 zero
//! launch back_project 368x368 8x8 sinogram slice int:362 int:512 int:180
//! check slice 1e-3
__kernel void back_project(__global const float *sinogram, __global float *slice, const int size, const int bins,
                           const int views)
{
    const int px = get_global_id(0), py = get_global_id(1);
    if (px >= size || py >= size) return;
    const float x = px - size / 2.0f, y = py - size / 2.0f;
    float sum = 0.0f;
    for (int v = 0; v < views; v++) {
        float angle = v * M_PI_F / views;
        float t = x * cos(angle) + y * sin(angle) + bins / 2;
        int k = (int)floor(t);
        if (k >= 0 && k < bins - 1) sum += mix(sinogram[v * bins + k], sinogram[v * bins + k + 1], t - k);
    }
    slice[py * size + px] = sum * M_PI_F / views;
}

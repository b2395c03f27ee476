// Plasma physics: an array of particle structs, whose charges are added to a grid with a compare-and-swap loop.
//! buffer particles float 1572864 uniform 0 1
//! buffer grid float 263169 zero
//! launch push 262144 64 particles grid int:512 float:0.001
//! check grid 1e-3
typedef struct { float x, y, vx, vy, charge, mass; } particle_t;

inline void add_float(volatile __global float *to, float value) {
    union { unsigned int u; float f; } seen, sum;
    do {
        seen.f = *to;
        sum.f = seen.f + value;
    } while (atomic_cmpxchg((volatile __global unsigned int *)to, seen.u, sum.u) != seen.u);
}

__kernel void push(__global const particle_t *particles, __global float *grid, int cells, float dt) {
    particle_t p = particles[get_global_id(0)];
    float x = fmod(p.x + p.vx * dt, 1.0f) * cells, y = fmod(p.y + p.vy * dt, 1.0f) * cells;
    int i = (int)floor(x), j = (int)floor(y);
    float fx = x - i, fy = y - j;
    __global float *cell = grid + j * (cells + 1) + i;
    add_float(cell, p.charge * (1 - fx) * (1 - fy));
    add_float(cell + 1, p.charge * fx * (1 - fy));
    add_float(cell + cells + 1, p.charge * (1 - fx) * fy);
    add_float(cell + cells + 2, p.charge * fx * fy);
}

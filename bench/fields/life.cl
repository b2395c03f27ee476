// Cellular automata: one step of the Game of Life on bytes, with a bounds check for each neighbour.
//! buffer now uchar 8388608 uniform 0 2
//! buffer next uchar 8388608 zero
//! launch step_life 4096x2048 16x16 next now int:4096 int:2048
//! check next 0
__kernel void step_life(__global uchar* next, __global const uchar* now, int width, int height) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= width || y >= height) return;
    int alive = 0;
    for (int j = -1; j <= 1; j++)
        for (int i = -1; i <= 1; i++) {
            if (i == 0 && j == 0) continue;
            if (x + i < 0 || x + i >= width || y + j < 0 || y + j >= height) continue;
            alive += now[(y + j) * width + x + i];
        }
    if (alive == 3) next[y * width + x] = 1;
    else if (alive == 2) next[y * width + x] = now[y * width + x];
    else next[y * width + x] = 0;
}

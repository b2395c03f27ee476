// Databases: a binary search for each key, then a grouped sum of the matches with global atomics.
//! buffer sorted int 262144 ramp 1 16
//! buffer probes int 1048576 uniform 0 2000000
//! buffer totals int 1024 zero
//! launch join 1048576 256 totals sorted probes int:262144
//! check totals 0
__kernel void join(__global int* totals, __global const int* sorted, __global const int* probes, int n) {
    int key = probes[get_global_id(0)];
    int lo = 0, hi = n - 1, found = -1;
    while (lo <= hi) {
        int mid = (lo + hi) / 2;
        int there = sorted[mid];
        if (there == key) { found = mid; break; }
        else if (there < key) lo = mid + 1;
        else hi = mid - 1;
    }
    if (found != -1) atomic_add(totals + found % 1024, key & 15);
}

// The source of the sample binaries. They were made with -cl-std=CL3.0 and are never made again: each stands for
// what users have stored. A name such as format-1.executable.64 gives the version, the kind and the address width.
// Those with llvm19 in their names are from the release for Windows, and the others from LLVM 22.
typedef struct { char tag; long offset; } Shift;

constant int weights[4] = {1, 10, 100, 1000};
global int launches = 40;

__attribute__((reqd_work_group_size(4, 1, 1)))
kernel void reverse(global int* out, local int* tile, Shift shift) {
  const size_t id = get_local_id(0);
  tile[id] = weights[id] * shift.tag + (int)(shift.offset >> 32) + (int)sqrt(4.0f * id * id);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[id] = tile[3 - id];
}

kernel void count(global int* out) { *out = ++launches; }

// The functions of cl_khr_kernel_clock. Every scope reads the same hardware counter.
#include "overloads.h"

#define DEFINE_CLOCK(scope)                                                        \
  OVERLOAD ulong clock_read_##scope(void) { return __builtin_readcyclecounter(); } \
  OVERLOAD uint2 clock_read_hilo_##scope(void) { return as_uint2(clock_read_##scope()); }

DEFINE_CLOCK(device)
DEFINE_CLOCK(work_group)
DEFINE_CLOCK(sub_group)

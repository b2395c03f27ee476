#!/usr/bin/env python3
"""Counts the values of a NumPy array with PyOpenCL. Each work-group counts in local memory first."""

import sys

import numpy as np
import pyopencl as cl  # type: ignore

BINS = 256
SOURCE = """
kernel void histogram(global const uchar* values, uint count, global uint* totals) {
  local uint counts[BINS];
  uint bin = get_local_id(0);
  counts[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = get_global_id(0); i < count; i += get_global_size(0)) atomic_inc(&counts[values[i]]);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&totals[bin], counts[bin]);
}
"""


def main() -> int:
    values = np.random.default_rng(1).integers(BINS, size=1 << 22, dtype=np.uint8)
    totals = np.zeros(BINS, dtype=np.uint32)

    context = cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context, properties=cl.command_queue_properties.PROFILING_ENABLE)
    print(f"Platform: {queue.device.platform.name}\nDevice:   {queue.device.name}")

    program = cl.Program(context, SOURCE).build(options=[f"-DBINS={BINS}"])
    values_buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
    totals_buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=totals)
    event = program.histogram(queue, (64 * BINS,), (BINS,), values_buffer, np.uint32(values.size), totals_buffer)
    cl.enqueue_copy(queue, totals, totals_buffer)
    print(f"Time:     {(event.profile.end - event.profile.start) * 1e-6:.3f} ms")

    wrong = np.count_nonzero(totals != np.bincount(values, minlength=BINS))
    if wrong:
        print(f"Result:   {wrong} of {BINS} values differ from the host's")
        return 1
    print(f"Result:   all {BINS} values match the host's")
    return 0


if __name__ == "__main__":
    sys.exit(main())

#include "support/process/helper_side.h"

#include <fcntl.h>
#include <malloc.h>

#include <new>

#include "support/posix/descriptor.h"

namespace weft {

void set_up_helper_memory() {
  std::set_new_handler([] { give_up("the process ran out of memory\n"); });
  Descriptor(open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC)).write_all(bytes_of("1000"));
#ifdef __GLIBC__
  // A single arena that grows in large steps and keeps freed memory saves thousands of system calls.
  constexpr int step_bytes = 16 << 20;
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_TOP_PAD, step_bytes);
  mallopt(M_MMAP_THRESHOLD, step_bytes);
  mallopt(M_TRIM_THRESHOLD, 4 * step_bytes);
#endif
}

}  // namespace weft

// An assertion that fails. The client script checks the message, and that the program fails.
#undef NDEBUG
#include <cassert>

#include "check.h"

void run(sycl::queue& queue) {
  const int* in = counting<int>(queue, 64);
  queue.parallel_for(64, [=](sycl::id<1> i) { assert(in[i] != 37); }).wait_and_throw();
}

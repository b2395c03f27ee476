// An assertion that fails. It must end in an exception, and the client script checks the message.
#undef NDEBUG
#include <cassert>

#include "check.h"

void run(sycl::queue& queue) {
  const int* in = counting<int>(queue, 64);
  const auto kernel = [=](sycl::id<1> i) { assert(in[i] != 37); };
  queue.parallel_for(37, kernel).wait_and_throw();
  try {
    queue.parallel_for(64, kernel).wait_and_throw();
    expect(false);
  } catch (const sycl::exception& error) {
    std::cout << error.what() << "\n";
  }
}

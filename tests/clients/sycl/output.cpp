// A stream, printf and an assertion that holds. The client script checks the text.
#undef NDEBUG
#include <cassert>

#include "check.h"

void run(sycl::queue& queue) {
  const int* in = counting<int>(queue, 64);
  queue
      .submit([&](sycl::handler& commands) {
        sycl::stream out(1024, 256, commands);
        commands.parallel_for(64, [=](sycl::id<1> i) {
          assert(in[i] < 64);
          if (i == 5) out << "stream " << in[i] << " " << 1.5F << sycl::endl;
          if (i == 6) sycl::ext::oneapi::experimental::printf("printf %d %s %.2f\n", in[i], "text", 2.5);
        });
      })
      .wait();
}

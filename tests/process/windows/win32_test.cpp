// The Win32 ABI guarantees only 4-byte stack alignment, and MSVC provides no more.
#include <functional>

#include "harness/every_device.h"

namespace weft::test {
namespace {

using Work = std::function<void()>;

/// Calls `function(argument)` with the stack `offset` bytes below a multiple of 64.
[[gnu::naked]] void call_misaligned(void (* /*function*/)(const Work*), const Work* /*argument*/,
                                    int /*offset*/) {
  asm("push %ebp\n mov %esp, %ebp\n and $-64, %esp\n sub 16(%ebp), %esp\n"
      "push 12(%ebp)\n call *8(%ebp)\n leave\n ret");
}

class Win32 : public EveryDevice {};
WEFT_ON_EVERY_DEVICE(Win32);

TEST_P(Win32, BuildsAndRunsVectorCodeFromAStackOfAnyAlignment) {
  // These vectors do not fit in the eight SSE registers, which forces spills.
  const char* source = R"(kernel void k(global double16* x) {
      const double16 a = x[0], b = a * a, c = b * a, d = sqrt(b);
      x[1] = rint(exp2(a) + b + c + d);
    })";
  for (const int offset : {0, 4, 8, 12}) {
    const Work work = [&] {
      const Kernel kernel = kernel_of(source, "-DOFFSET=" + std::to_string(offset));
      const Memory values = buffer_of(std::vector<double>(32, 2));
      // Once a launch is known to be short, it runs on the caller's stack.
      for (int launch = 0; launch < 8; ++launch) run(kernel, {{1}}, values);
      EXPECT_EQ(read<double>(values).back(), 4 + 4 + 8 + 2);
      EXPECT_EQ(clFlush(nullptr), CL_INVALID_COMMAND_QUEUE);
    };
    call_misaligned([](const Work* called) { EXPECT_NO_THROW((*called)()); }, &work, offset);
  }
}

}  // namespace
}  // namespace weft::test

#include "runtime/device/output.h"

#include <cstdio>
#include <mutex>

#include "protocol/printf.h"
#include "runtime/objects/error.h"
#include "support/log.h"
#include "support/threads.h"

namespace weft {
namespace {

/// Its mutex keeps the output of concurrent launches from being interleaved.
struct Printer {
  std::mutex mutex;
};

}  // namespace

void print_kernel_output(ByteView printf_buffer) {
  const std::scoped_lock lock(per_process<Printer>().mutex);
  const bool is_whole = format_printf_buffer(
      printf_buffer, [](std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); });
  std::fflush(stdout);
  if (!is_whole)
    log(LogLevel::error, "a launch overflowed its printf buffer of ", printf_buffer.size() >> 20,
        " MiB, so the rest of its output is lost");
  require(decode<uint32_t>(
              printf_buffer.subspan(offsetof(PrintfHeader, has_failed_assertion), sizeof(uint32_t))) == 0,
          CL_OUT_OF_RESOURCES, "an assertion failed in the kernel");
}

}  // namespace weft

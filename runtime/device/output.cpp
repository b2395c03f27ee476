#include "runtime/device/output.h"

#include <cstdio>
#include <mutex>

#include "protocol/printf.h"
#include "support/log.h"
#include "support/threads.h"

namespace weft {
namespace {

/// Keeps each launch's output together.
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
    log(LogLevel::error, "a launch printed past the limit of ", printf_buffer.size() >> 20,
        " MiB, and lost the rest");
}

}  // namespace weft

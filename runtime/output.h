#pragma once

#include <cstdio>

#include "protocol/printf.h"

namespace weft {

/// Writes what a launch has printed to the application's standard output.
inline void print_kernel_output(ByteView printf_buffer) {
  const std::string text = format_printf_buffer(printf_buffer);
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

}  // namespace weft

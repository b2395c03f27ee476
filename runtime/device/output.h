#pragma once

#include "support/bytes.h"

namespace weft {

/// Writes what a launch has printed to the application's standard output.
void print_kernel_output(ByteView printf_buffer);

}  // namespace weft

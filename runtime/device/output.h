#pragma once

#include "support/bytes.h"

namespace weft {

/// Formats the records in a launch's printf buffer, and writes the text to the application's stdout. Then
/// throws if an assertion failed.
void print_kernel_output(ByteView printf_buffer);

}  // namespace weft

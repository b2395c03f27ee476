// Files that are embedded in the compiler's executable, so that it reads none at run time.
#pragma once

#include <string_view>

namespace weft {

/// Returns Clang's opencl-c-base.h, which has OpenCL C's types and macros. The text is NUL-terminated.
std::string_view embedded_base_header();
/// Returns kernel/prelude.h. The text is NUL-terminated.
std::string_view embedded_prelude();

/// Returns the built-in library's archive, or nothing if this build does not support the address width.
std::string_view embedded_builtins(unsigned address_bits);

}  // namespace weft

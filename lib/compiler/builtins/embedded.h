// Files that the build puts inside the compiler, so that it needs none beside it.
#pragma once

#include <string_view>

namespace weft {

/// Clang's opencl-c-base.h: OpenCL C's types and macros. A NUL follows it.
std::string_view embedded_base_header();
/// kernel/prelude.h, likewise.
std::string_view embedded_prelude();

/// The archive built from kernel/. Empty if this build has none for devices of that width.
std::string_view embedded_builtins(unsigned address_bits);

}  // namespace weft

// The bridge's Linux half, which is built with the host's compiler.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The standard streams of the Windows process. Each function transfers all the bytes, or returns false.
struct WindowsStreams {
  bool (*read)(void* bytes, size_t size);
  bool (*write)(const void* bytes, size_t size);
  bool (*write_error)(const void* bytes, size_t size);
};

/// Starts the compiler with the command line `argv`, and relays requests and replies until stdin ends.
/// Returns an exit code.
__attribute__((visibility("default"))) int relay_requests(int argc, char** argv,
                                                          struct WindowsStreams streams);

#ifdef __cplusplus
}
#endif

// The bridge's Linux half, which is built with the host's compiler.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The standard streams of the Windows process. Each moves all the bytes, or returns false.
struct WindowsStreams {
  bool (*read)(void* bytes, size_t size);
  bool (*write)(const void* bytes, size_t size);
  bool (*write_error)(const void* bytes, size_t size);
};

/// Starts a compiler with `words` as its command line, and passes on requests and replies until the input
/// ends. Returns an exit code.
__attribute__((visibility("default"))) int relay_requests(int count, char** words,
                                                          struct WindowsStreams streams);

#ifdef __cplusplus
}
#endif

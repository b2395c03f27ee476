// The buffer in which kernels pass the output of printf to the runtime.
//
// It holds a PrintfHeader and then one record for each call. A record is a sequence of items: the format, and
// then each argument. An item is a PrintfItem followed by its data, padded to `printf_alignment`. Strings are
// copied into the buffer, so it can be formatted without access to the device's memory.
#pragma once

#include "abi/common.h"

WEFT_ABI_BEGIN

struct PrintfHeader {
  uint64_t reserved;  ///< The bytes that all calls have tried to append, which may exceed `capacity`.
  /// The number of bytes after the header. The first call that does not fit lowers it to its own offset.
  uint64_t capacity;
  uint32_t has_failed_assertion;
  uint32_t unused;
};
WEFT_ABI_SIZE(PrintfHeader, 24);

#ifdef __cplusplus
enum class PrintfKind : uint16_t {
#else
enum PrintfKind : uint16_t {
#endif
  format,  ///< The format string, which starts a record.
  text,
  integer,  ///< Also used for pointers.
  real,
};

struct PrintfItem {
  enum PrintfKind kind;
  uint16_t element_bytes;
  uint32_t count;  ///< The length of a string without its NUL, or the number of vector elements.
};
WEFT_ABI_SIZE(PrintfItem, 8);

#ifdef __cplusplus
inline constexpr size_t printf_alignment = 8;
#endif

WEFT_ABI_END

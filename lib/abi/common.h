// Lets the headers in this folder compile both as C++ and as OpenCL C.
//
// They declare the records that the runtime, the compiler and the built-in library share. Each record has the
// same layout on every target, so addresses are stored as 64-bit integers.
#pragma once

#ifdef __cplusplus

#include <cstddef>
#include <cstdint>

#define WEFT_ABI_BEGIN namespace weft {
#define WEFT_ABI_END }
#define WEFT_ABI_CONSTANT(name, value) inline constexpr uint32_t name = value
#define WEFT_ABI_ALIGNED(bytes) alignas(bytes)
#define WEFT_ABI_ASSERT(condition) static_assert(condition)

#else

typedef ushort uint16_t;
typedef int int32_t;
typedef uint uint32_t;
typedef long int64_t;
typedef ulong uint64_t;

#define WEFT_ABI_BEGIN
#define WEFT_ABI_END
#define WEFT_ABI_CONSTANT(name, value) enum { name = value }
#define WEFT_ABI_ALIGNED(bytes) __attribute__((aligned(bytes)))
#define WEFT_ABI_ASSERT(condition) _Static_assert(condition, #condition)

#endif

/// Fails if some target pads a record differently.
#define WEFT_ABI_SIZE(name, bytes) WEFT_ABI_ASSERT(sizeof(struct name) == (bytes))

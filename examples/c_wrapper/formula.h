// A library that applies a formula to an array with OpenCL. It is written in C++ but has a plain C interface,
// so that code from any compiler can call it, as can Julia's `ccall`. These rules keep the interface
// portable:
//
// - Names have C linkage, and functions have C's calling convention.
// - Parameters are numbers, pointers to them, and a handle. No C++ type appears, and nothing is returned by
//   value but a number or a pointer.
// - No exception leaves a function.
// - What the library allocates, the library frees. The caller may have another heap.
#pragma once

#include <stddef.h>

#if defined(_WIN32) && defined(FORMULA_BUILDING)
#define FORMULA_API __declspec(dllexport)
#elif defined(_WIN32)
#define FORMULA_API __declspec(dllimport)
#else
#define FORMULA_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

struct Formula;

/// Compiles an OpenCL C expression of the float variable `x`. Returns null on failure.
FORMULA_API struct Formula* formula_create(const char* expression);
/// Replaces each value by the formula's result for it. Returns 0, or -1 if that fails.
FORMULA_API int formula_apply(struct Formula* formula, float* values, size_t count);
/// Returns the name of the OpenCL platform in use. The string is valid until the formula is destroyed.
FORMULA_API const char* formula_platform(const struct Formula* formula);
FORMULA_API void formula_destroy(struct Formula* formula);

/// Returns the message of the calling thread's last failure. The next failure overwrites it.
FORMULA_API const char* formula_error(void);

#ifdef __cplusplus
}
#endif

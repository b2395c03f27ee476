// Macros for defining the overloads of built-in functions. Every file of the library includes this.
//
// Clang declares the built-ins implicitly. But once a file defines one overload of a name, Clang hides the
// others, so the file must declare any that it calls.
#pragma once

#include "primitives.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define OVERLOAD __attribute__((overloadable))

/// Joins tokens after expanding them.
#define PASTE(a, b) PASTE_EXPANDED(a, b)
#define PASTE_EXPANDED(a, b) a##b
#define PASTE3(a, b, c) PASTE(PASTE(a, b), c)

// Each FOR_EACH_ macro expands to `macro(item, further arguments...)` for every vector width or address
// space.
#define FOR_EACH_VECTOR_WIDTH(macro, ...)                                                         \
  macro(2, ##__VA_ARGS__) macro(3, ##__VA_ARGS__) macro(4, ##__VA_ARGS__) macro(8, ##__VA_ARGS__) \
      macro(16, ##__VA_ARGS__)

#define FOR_EACH_WRITABLE_SPACE(macro, ...)                                              \
  macro(global, ##__VA_ARGS__) macro(local, ##__VA_ARGS__) macro(private, ##__VA_ARGS__) \
      macro(generic, ##__VA_ARGS__)

#define FOR_EACH_SPACE(macro, ...) \
  FOR_EACH_WRITABLE_SPACE(macro, ##__VA_ARGS__) macro(constant, ##__VA_ARGS__)

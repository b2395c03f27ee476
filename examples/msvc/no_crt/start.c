// Replaces Visual Studio's static libraries, which may not be redistributed, so that Clang and LLD alone can
// build for MSVC's ABI. The C library itself is Windows's ucrtbase.dll. With Visual Studio, this folder is
// not needed.
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the C library and the compiler choose these names.
FILE* __acrt_iob_func(unsigned index);
int __stdio_common_vfprintf(unsigned long long options, FILE* file, const char* format, void* locale,
                            va_list arguments);
int _fltused;
// NOLINTEND(bugprone-reserved-identifier)

int main(void);

FILE* stderr;

int printf(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int count = __stdio_common_vfprintf(0, __acrt_iob_func(1), format, NULL, arguments);
  va_end(arguments);
  return count;
}

int fprintf(FILE* file, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int count = __stdio_common_vfprintf(0, file, format, NULL, arguments);
  va_end(arguments);
  return count;
}

void start(void) {
  stderr = __acrt_iob_func(2);
  exit(main());
}

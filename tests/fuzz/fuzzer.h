// Each fuzzer defines this. It tries one input, and aborts the process if it finds a fault.
#pragma once

#include <cstdio>
#include <cstdlib>

#include "support/bytes.h"

namespace weft::fuzz {

void try_input(ByteView input);

inline void insist(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "It does not hold that %s.\n", promise);
  std::abort();
}

}  // namespace weft::fuzz

// NOLINTNEXTLINE(readability-identifier-naming,misc-definitions-in-headers): a program has one fuzzer.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  weft::fuzz::try_input({data, size});
  return 0;
}

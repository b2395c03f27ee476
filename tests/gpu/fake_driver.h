#pragma once

#include <cstdint>

#include "support/library.h"

namespace weft::test {

/// Returns one of the fake CUDA driver's counts, such as that of "graph launches".
inline int64_t fake_count(const char* what) {
  const Library driver = Library::open_system("libcuda.so.1").value();
  return reinterpret_cast<int64_t (*)(const char*)>(driver.symbol("fake_count"))(what);
}

}  // namespace weft::test

// What the SYCL programs share. Each defines `run`, and fails if an expectation does.
#pragma once

#include <sycl/sycl.hpp>

#include <iostream>
#include <numeric>
#include <source_location>
#include <vector>

inline int failures = 0;

inline void expect(bool holds, const std::source_location& place = std::source_location::current()) {
  if (!holds && ++failures <= 10) std::cout << place.file_name() << ":" << place.line() << ": wrong result\n";
}

/// Returns shared memory that holds 0, 1, 2 and so on. It lives until the program ends.
template <class T>
T* counting(sycl::queue& queue, size_t count) {
  T* items = sycl::malloc_shared<T>(count, queue);
  for (size_t i = 0; i < count; ++i) items[i] = static_cast<T>(i);
  return items;
}

void run(sycl::queue& queue);

int main() {  // NOLINT(misc-definitions-in-headers): each program is one file.
  sycl::queue queue;
  std::cout << queue.get_device().get_platform().get_info<sycl::info::platform::name>() << ": "
            << queue.get_device().get_info<sycl::info::device::name>() << std::endl;
  run(queue);
  return failures == 0 ? 0 : 1;
}

#pragma once

#include <chrono>
#include <thread>

namespace weft::test {

/// Polls until `holds()` is true or the timeout expires, and returns its last value. Use it for asynchronous
/// effects, such as a callback or a process's exit.
template <class Condition>
bool eventually(Condition holds, std::chrono::seconds timeout = std::chrono::seconds(60)) {
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  while (!holds() && std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return holds();
}

}  // namespace weft::test

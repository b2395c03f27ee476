// Runs real code under Relacy's model of C++ memory, in which a load may return any store that the standard
// allows. Neither x86 nor QEMU shows those reorderings, but ARM and RISC-V do.
//
// The code is compiled with ThreadSanitizer's instrumentation, and model.cpp defines the functions that this
// calls.
#pragma once

#include <functional>
#include <string>

namespace weft::test {

constexpr unsigned model_threads = 3;

struct Scenario {
  /// Runs alone. It must write each location that the threads access atomically.
  std::function<void()> set_up;
  std::function<void(unsigned thread)> run;
  /// Runs alone afterwards, and returns false if the outcome is wrong.
  std::function<bool()> check;
};

/// Runs many executions of a scenario, the same ones each time. Returns the first failure, such as "DATA
/// RACE", or an empty string.
std::string explore(const Scenario& scenario);

}  // namespace weft::test

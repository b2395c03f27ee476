#pragma once

#include <cstdint>

namespace weft {

/// Sets the thread's default floating-point mode (round to nearest, subnormals kept, no traps), and restores
/// the application's mode when destroyed.
class DefaultFloatMode {
 public:
  DefaultFloatMode();
  DefaultFloatMode(const DefaultFloatMode&) = delete;
  ~DefaultFloatMode();

 private:
  uint32_t previous_;
};

}  // namespace weft

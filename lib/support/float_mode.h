#pragma once

#include <cstdint>

namespace weft {

/// Sets the thread's default floating-point mode (round to nearest, no traps, and subnormals kept unless
/// `flush_to_zero`), and restores the application's mode when destroyed.
class DefaultFloatMode {
 public:
  explicit DefaultFloatMode(bool flush_to_zero = false);
  DefaultFloatMode(const DefaultFloatMode&) = delete;
  ~DefaultFloatMode();

 private:
  uint32_t previous_;
};

}  // namespace weft

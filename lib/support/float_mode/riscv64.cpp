#include "support/float_mode.h"

namespace weft {

// RISC-V has no traps and cannot flush subnormals, so the mode is only the rounding. Zero is to nearest.
DefaultFloatMode::DefaultFloatMode(bool /*flush_to_zero*/) {
  asm volatile("frrm %0" : "=r"(previous_));
  if (previous_ != 0) asm volatile("fsrm zero");
}

DefaultFloatMode::~DefaultFloatMode() {
  if (previous_ != 0) asm volatile("fsrm %0" : : "r"(previous_));
}

}  // namespace weft

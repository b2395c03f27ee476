#include "support/float_mode.h"

namespace weft {
namespace {

/// Reads FPCR. A value of zero means round to nearest, keep subnormals and trap nothing.
uintptr_t read_float_mode() {
  uintptr_t mode = 0;
  asm volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}
void write_float_mode(uintptr_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode)); }

}  // namespace

// Writing FPCR is slow, so it is skipped if the value would not change.
DefaultFloatMode::DefaultFloatMode() : previous_(read_float_mode()) {
  if (previous_ != 0) write_float_mode(0);
}

DefaultFloatMode::~DefaultFloatMode() {
  if (read_float_mode() != previous_) write_float_mode(previous_);
}

}  // namespace weft

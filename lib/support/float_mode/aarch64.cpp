#include "support/float_mode.h"

namespace weft {
namespace {

constexpr uint32_t flush_to_zero_bit = 1 << 24;

/// Reads FPCR. A value of zero means round to nearest, keep subnormals and trap nothing.
uintptr_t read_float_mode() {
  uintptr_t mode = 0;
  asm volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}
void write_float_mode(uintptr_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode)); }

}  // namespace

// Writing FPCR is slow, so it is skipped if the value would not change.
DefaultFloatMode::DefaultFloatMode(bool flush_to_zero) : previous_(read_float_mode()) {
  const uint32_t wanted = flush_to_zero ? flush_to_zero_bit : 0;
  if (previous_ != wanted) write_float_mode(wanted);
}

DefaultFloatMode::~DefaultFloatMode() {
  if (read_float_mode() != previous_) write_float_mode(previous_);
}

}  // namespace weft

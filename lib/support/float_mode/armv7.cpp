#include "support/float_mode.h"

namespace weft {
namespace {

/// The mode bits of FPSCR. With all of them clear, scalar instructions round to nearest, keep subnormals and
/// trap nothing. NEON ignores these bits, and always flushes float subnormals to zero.
constexpr uint32_t mode_bits = 0x07ff9f00;
constexpr uint32_t flush_to_zero_bit = 1 << 24;

uint32_t read_float_status() {
  uint32_t status = 0;
  asm volatile("vmrs %0, fpscr" : "=r"(status));
  return status;
}
void write_float_status(uint32_t status) { asm volatile("vmsr fpscr, %0" : : "r"(status)); }

}  // namespace

// Writing FPSCR is slow, so it is skipped if the mode would not change.
DefaultFloatMode::DefaultFloatMode(bool flush_to_zero) : previous_(read_float_status()) {
  const uint32_t wanted = flush_to_zero ? flush_to_zero_bit : 0;
  if ((previous_ & mode_bits) != wanted) write_float_status(wanted);
}

DefaultFloatMode::~DefaultFloatMode() {
  if (read_float_status() != previous_) write_float_status(previous_);
}

}  // namespace weft

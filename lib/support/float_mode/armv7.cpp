#include "support/float_mode.h"

namespace weft {
namespace {

/// The bits of FPSCR that set the mode. All clear, scalars round to nearest, keep denormals and trap nothing.
/// NEON heeds none of them, and always flushes float denormals.
constexpr uint32_t mode_bits = 0x07ff9f00;

uint32_t read_float_status() {
  uint32_t status = 0;
  asm volatile("vmrs %0, fpscr" : "=r"(status));
  return status;
}
void write_float_status(uint32_t status) { asm volatile("vmsr fpscr, %0" : : "r"(status)); }

}  // namespace

// Writing the register is slow, so it is written only if it differs.
DefaultFloatMode::DefaultFloatMode() : previous_(read_float_status()) {
  if ((previous_ & mode_bits) != 0) write_float_status(0);
}

DefaultFloatMode::~DefaultFloatMode() {
  if (read_float_status() != previous_) write_float_status(previous_);
}

}  // namespace weft

#include <xmmintrin.h>

#include "support/float_mode.h"

namespace weft {
namespace {

uint16_t x87_mode() {
  uint16_t mode = 0;
  asm volatile("fnstcw %0" : "=m"(mode));
  return mode;
}

/// Returns the x87 control word for round to nearest with no traps. The C library's number formatting reads
/// its rounding mode from the x87 unit. 32-bit code also converts 64-bit integers there, so it needs extended
/// precision, which Windows and Direct3D turn off.
uint16_t default_x87_mode(uint16_t mode) { return sizeof(void*) == 4 ? 0x37F : (mode & 0x300) | 0x7F; }

/// Clears the exception flags first, because a pending exception traps as soon as it is unmasked.
void set_x87_mode(uint16_t mode) { asm volatile("fnclex; fldcw %0" : : "m"(mode)); }

}  // namespace

// `previous_` holds the x87 control word in its upper 16 bits and MXCSR in its lower. Writing either register
// is slow, so it is skipped if the mode would not change.
DefaultFloatMode::DefaultFloatMode(bool flush_to_zero)
    : previous_(uint32_t{x87_mode()} << 16 | (_mm_getcsr() & 0xFFFF)) {
  constexpr uint32_t denormals_are_zero = 0x40;
  const uint32_t wanted = _MM_MASK_MASK | (flush_to_zero ? _MM_FLUSH_ZERO_ON | denormals_are_zero : 0);
  if ((previous_ & 0xFFFF & ~_MM_EXCEPT_MASK) != wanted) _mm_setcsr(wanted);
  if (const uint16_t mode = previous_ >> 16; mode != default_x87_mode(mode))
    set_x87_mode(default_x87_mode(mode));
}

DefaultFloatMode::~DefaultFloatMode() {
  if (_mm_getcsr() != (previous_ & 0xFFFF)) _mm_setcsr(previous_ & 0xFFFF);
  if (const uint16_t mode = previous_ >> 16; mode != default_x87_mode(mode)) set_x87_mode(mode);
}

}  // namespace weft

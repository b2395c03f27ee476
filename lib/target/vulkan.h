// What the compiler must know of a GPU that is reached through Vulkan.
#pragma once

#include "target/target.h"

namespace weft::vulkan {

/// The most work-items of a group, on any GPU.
inline constexpr uint32_t work_group_size = 1024;

/// The defaults are all that Weft needs of a GPU. The compiler emulates what it can of the rest.
struct Traits {
  /// Consecutive invocations of a one-dimensional work-group form sub-groups of this size, with ballots and
  /// shuffles.
  uint32_t sub_group_size = 1;
  bool doubles = false;          ///< With their denormals.
  bool halves = false;           ///< With their denormals, and rounded to nearest even.
  bool fma = false;              ///< GLSL's Fma rounds once.
  bool narrow_memory = false;    ///< Buffers can be accessed in 8 and 16 bits.
  bool explicit_layout = false;  ///< Local memory can be accessed at every width. Implies `narrow_memory`.
  bool long_atomics = false;     ///< Implies `explicit_layout`.
  bool float_atomics = false;    ///< Additions of floats, in buffers and in local memory.
  bool reconvergence = false;    ///< SPV_KHR_maximal_reconvergence.
  /// The driver runs a short branch, or the rest of a loop's body, even if no invocation is active, and then
  /// accesses uniform addresses regardless.
  bool flattens_branches = false;
  /// GLSL's NMin and NMax take a float subnormal for zero, but may return it unflushed.
  bool minima_pass_subnormals = false;
  /// GLSL's Floor, Ceil, Trunc or RoundEven is wrong for some doubles.
  bool misrounds_doubles = false;
  // Whether a module may ask for denormals to be kept. A driver may keep them unasked.
  bool half_denormal_mode = false;
  bool float_denormal_mode = false;
  bool double_denormal_mode = false;

  static Traits of(const Target& target);
  Target target() const;
};

/// A typical desktop GPU, for compiling without one at hand.
Traits usual_traits();

}  // namespace weft::vulkan

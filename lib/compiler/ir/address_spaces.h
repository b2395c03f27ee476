#pragma once

namespace weft {

/// How SPIR, and so portable IR, numbers OpenCL's address spaces.
enum AddressSpace : unsigned {
  private_space = 0,
  global_space = 1,
  constant_space = 2,
  local_space = 3,
  generic_space = 4,
};

/// NVPTX numbers the global and local spaces in the same way. Its generic space has the private variables
/// too.
inline constexpr AddressSpace gpu_generic_space = private_space;

}  // namespace weft

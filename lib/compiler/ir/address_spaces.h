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

}  // namespace weft

#pragma once

namespace weft {

/// The numbers of OpenCL's address spaces in SPIR, and therefore in portable IR.
enum AddressSpace : unsigned {
  private_space = 0,
  global_space = 1,
  constant_space = 2,
  local_space = 3,
  generic_space = 4,
};

}  // namespace weft

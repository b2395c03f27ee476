#pragma once

#include "protocol/native_code.h"

namespace weft {

/// The host's processor, as its feature bits describe it and WEFT_MAX_ISA caps it.
struct Processor {
  std::string name;
  uint32_t vendor_id = 0;
  Target target;
  std::string instruction_set;  ///< Such as "avx2".
  uint32_t vector_bytes = 16;
  bool keeps_float_denormals = true;
};

Processor identify_processor();

}  // namespace weft

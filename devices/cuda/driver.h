#pragma once

#include "cuda/api.h"

namespace weft::cuda {

/// The functions of NVIDIA's display driver.
struct Driver {
  // NOLINTNEXTLINE(bugprone-macro-parentheses)
#define WEFT_DECLARE(name, symbol, parameters) Result(*name) parameters = nullptr;
  WEFT_CUDA_FUNCTIONS(WEFT_DECLARE)
#undef WEFT_DECLARE

  /// cuStreamWriteValue32_v2, which is null before CUDA 11.7.
  Result (*write_word)(Stream, Address, uint32_t, unsigned flags) = nullptr;
  int release = 0;  ///< Such as 12040 for CUDA 12.4.
};

/// Loads and initialises the driver, which then stays loaded. Throws std::runtime_error if the driver is
/// missing or too old, or finds no GPU.
void start_driver();
/// Only valid after start_driver.
const Driver& driver();

/// Unless `result` is success, throws CL_OUT_OF_RESOURCES with the reason "cannot ACTION: CUDA's message".
void check(Result result, const char* action);

}  // namespace weft::cuda

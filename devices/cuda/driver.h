#pragma once

#include "cuda/api.h"

namespace weft::cuda {

/// The functions of NVIDIA's display driver.
struct Driver {
  // NOLINTNEXTLINE(bugprone-macro-parentheses)
#define WEFT_DECLARE(name, symbol, parameters) Result(*name) parameters = nullptr;
  WEFT_CUDA_FUNCTIONS(WEFT_DECLARE)
#undef WEFT_DECLARE

  /// Null before CUDA 11.7.
  Result (*write_word)(Stream, Address, uint32_t, unsigned flags) = nullptr;
  int release = 0;  ///< Such as 12040 for CUDA 12.4.
};

/// Opens and starts the driver, for good. Throws std::runtime_error if it is missing, too old or has no GPU.
void start_driver();
/// Needs it started.
const Driver& driver();

/// Unless a call has succeeded, throws an Error that says what could not be done, and why.
void check(Result result, const char* action);

}  // namespace weft::cuda

#pragma once

#include "abi/check_record.h"
#include "runtime/device/operations.h"

namespace weft {

/// Prints and traces a fault that a bounds or barrier check has found, and throws it as an Error.
[[noreturn]] void report_fault(const Launch& launch, const CheckRecord& fault);

}  // namespace weft

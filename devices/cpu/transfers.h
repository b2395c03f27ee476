#pragma once

#include "cpu/workers.h"
#include "runtime/device/operations.h"

namespace weft {

// Copies and fills on the CPU. Large ones are spread over `workers`, which must outlive the task.
Task prepare_copy(Copy copy, Workers& workers);
Task prepare_fill(Fill fill, Workers& workers);

}  // namespace weft

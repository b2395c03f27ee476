#pragma once

#include "cuda/stream.h"
#include "runtime/device/operations.h"

namespace weft {

/// Captures what `issue` puts into a stream as a CUDA graph. The result launches that graph.
Issue capture_graph(Gpu& gpu, const Issue& issue);

}  // namespace weft

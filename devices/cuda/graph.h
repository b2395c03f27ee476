#pragma once

#include "cuda/stream.h"

namespace weft {

/// Captures the commands that `issue` puts into a stream as a CUDA graph. Returns a function that launches
/// the graph.
Issue capture_graph(Gpu& gpu, const Issue& issue);

}  // namespace weft

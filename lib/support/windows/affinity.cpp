// These do nothing on Windows, where new threads get the process's affinity, and binding a thread does not
// change that.
#include "support/affinity.h"

namespace weft {

Processors with_openmp_places(const Processors& affinity) { return affinity; }

void set_driver_affinity(const Processors& /*processors*/) {}

bool has_driver_affinity() { return false; }

void adopt_driver_affinity() {}

}  // namespace weft

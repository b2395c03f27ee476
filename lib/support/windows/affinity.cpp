// On Windows a process has an affinity of its own, which new threads get and binding a thread does not
// change.
#include "support/affinity.h"

namespace weft {

Processors with_openmp_places(const Processors& affinity) { return affinity; }

void set_driver_affinity(const Processors& /*processors*/) {}

bool has_driver_affinity() { return false; }

void adopt_driver_affinity() {}

}  // namespace weft

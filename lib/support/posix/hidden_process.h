#pragma once

#include "support/posix/spawn.h"

namespace weft {

/// Runs `spawn` so that the program is not the application's child: wait() does not report it, and its exit
/// raises no SIGCHLD and leaves no zombie. POSIX has no way to do this, so linux/ implements it. Under an
/// emulator that turns clone into fork, the process id in `spawn` stays zero.
void spawn_hidden(Spawn& spawn);

}  // namespace weft

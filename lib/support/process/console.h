// The terminal that a tool runs in. The driver must not use this: it would take over the application's
// signals.
#pragma once

#include <optional>

namespace weft {

/// From now on Ctrl-C, a request to terminate and a closed terminal only make interrupted() true.
void catch_interrupts();
bool interrupted();

/// The number of columns, if standard error is a terminal that can redraw a line.
std::optional<unsigned> terminal_width();

}  // namespace weft

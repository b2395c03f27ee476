// The tool's terminal. The driver must not use this, because it would replace the application's signal
// handlers.
#pragma once

#include <optional>

namespace weft {

/// Installs handlers so that Ctrl-C, SIGTERM and a closed terminal set interrupted() instead of ending the
/// process.
void catch_interrupts();
bool interrupted();

/// Returns the number of columns if stderr is a terminal that can redraw a line, and otherwise nothing.
std::optional<unsigned> terminal_width();

}  // namespace weft

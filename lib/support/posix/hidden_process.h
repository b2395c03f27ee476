#pragma once

#include <filesystem>

#include "support/posix/descriptor.h"

namespace weft {

/// Starts a program that `wait` in the application does not find, and whose end raises no SIGCHLD and leaves
/// no zombie. `channel` is its standard input and output. Returns its process id, which is also its process
/// group's, or zero where an emulator hides that. Throws std::system_error.
pid_t start_hidden_process(const std::filesystem::path& program, const std::vector<std::string>& arguments,
                           const Descriptor& channel, const Descriptor& errors);

}  // namespace weft

// The targets that `weft compile --target` knows by name.
#pragma once

#include <optional>

#include "target/target.h"

namespace weft {

std::optional<Target> target_named(std::string_view name);
/// All the names, with commas between them.
std::string target_names();

}  // namespace weft

#pragma once

#include <filesystem>
#include <optional>

namespace weft {

/// Returns a name for an existing file that programs using the ANSI code page can open: `path` itself or its
/// short (8.3) form. Returns nothing if the code page can represent neither.
std::optional<std::filesystem::path> path_in_code_page(const std::filesystem::path& path);

}  // namespace weft

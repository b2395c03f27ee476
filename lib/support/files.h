#pragma once

#include <filesystem>
#include <optional>

#include "support/bytes.h"

namespace weft {

// On Windows, a path's own conversions from and to std::string corrupt non-ASCII characters.
inline std::filesystem::path from_utf8(std::string_view text) {
  return std::u8string(text.begin(), text.end());
}
inline std::string to_utf8(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

/// Returns the file's contents, or nothing if it cannot be read. Never waits on a pipe.
std::optional<Bytes> read_file(const std::filesystem::path& path);
/// Like read_file, for a file in a private folder. Also returns nothing if another user could have written
/// the file.
std::optional<Bytes> read_private_file(const std::filesystem::path& path);

/// Writes a file atomically: readers see either the old contents or the new. Returns true on success.
bool replace_file(const std::filesystem::path& path, ByteView contents);

/// Creates the folder if it is missing. Returns true if it then exists and no other user can write to it.
bool make_private_folder(const std::filesystem::path& folder);

/// Returns the per-user cache folder for `program`, or an empty path if the environment names none.
std::filesystem::path user_cache_folder(std::string_view program);

/// Returns the path of the library or executable that contains this code, with symbolic links resolved.
std::filesystem::path own_path();

}  // namespace weft

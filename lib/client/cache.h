// The disk cache of the compiler's replies. A damaged or unusable cache only causes recompilation.
#pragma once

#include <filesystem>

#include "protocol/messages.h"

namespace weft {

/// Saves a file in the cache for a debugger, a profiler or the user to open, and returns its path. Returns
/// nothing if the cache is off or cannot be written.
std::optional<std::filesystem::path> keep_in_cache(const std::filesystem::path& file_name, ByteView contents);

struct CacheItem {
  std::filesystem::file_time_type last_use;
  uint64_t bytes;
  std::filesystem::path path;  ///< A file or a folder.

  auto operator<=>(const CacheItem&) const = default;
};

/// Lists Weft's items in the cache folder. Other files there are ignored.
std::vector<CacheItem> cache_items();

class CacheEntry {
 public:
  explicit CacheEntry(const Request& request);
  /// An entry for the output of an external compiler, such as NVIDIA's for PTX.
  CacheEntry(std::string_view compiler, ByteView input);

  /// Returns the stored reply, unless there is none or a file that it depends on has changed.
  std::optional<Reply> load() const;
  void store(const Reply& reply) const;

 private:
  std::string name_;            ///< Empty if the cache is not in use.
  std::string working_folder_;  ///< Compared only if the source includes other files.
};

}  // namespace weft

// The compiler's replies, on disk. Whatever is wrong with the cache costs only time.
#pragma once

#include <filesystem>

#include "protocol/messages.h"

namespace weft {

/// Saves something that a debugger or a profiler can find only in a file. Empty if that cannot be done.
std::optional<std::filesystem::path> keep_in_cache(const std::filesystem::path& file_name, ByteView contents);

struct CacheItem {
  std::filesystem::file_time_type last_use;
  uint64_t bytes;
  std::filesystem::path path;  ///< Of a file or a folder.

  auto operator<=>(const CacheItem&) const = default;
};

/// All that Weft has put in the cache's folder, and nothing else that is there.
std::vector<CacheItem> cache_items();

class CacheEntry {
 public:
  explicit CacheEntry(const Request& request);
  /// For what another compiler makes of some input.
  CacheEntry(std::string_view compiler, ByteView input);

  /// The stored reply, if every file that it was made from is still the same.
  std::optional<Reply> load() const;
  void store(const Reply& reply) const;

 private:
  std::string name_;            ///< Empty if the cache is not in use.
  std::string working_folder_;  ///< Matters only to a source that includes files.
};

}  // namespace weft

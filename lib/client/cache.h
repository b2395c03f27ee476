// The compiler's replies, on disk. Whatever is wrong with the cache costs only time.
#pragma once

#include "protocol/messages.h"

namespace weft {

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

// Temporary files for in-process libraries, such as LLD, that can only read and write named files. Paths are
// UTF-8. Failures throw std::runtime_error.
#pragma once

#include <functional>
#include <string>

#include "support/bytes.h"

namespace weft {

/// A file that is deleted with this object. On Linux it exists only in memory.
class ScratchFile {
 public:
  explicit ScratchFile(ByteView contents = {});
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile();

  const std::string& path() const { return path_; }

  /// Calls `write` with a path, and returns what it wrote there. The path may be "-", meaning stdout.
  static Bytes collect(const std::function<void(const std::string& path)>& write);

 private:
  [[maybe_unused]] int descriptor_ = -1;
  std::string path_;
};

}  // namespace weft

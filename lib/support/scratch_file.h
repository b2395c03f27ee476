// For a library in this process, such as the linker, that reads and writes only what has a path. Paths are
// in UTF-8. Failures throw std::runtime_error.
#pragma once

#include <functional>
#include <string>

#include "support/bytes.h"

namespace weft {

/// A file that lasts as long as this does. Where the system allows, it is on no disk.
class ScratchFile {
 public:
  explicit ScratchFile(ByteView contents = {});
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile();

  const std::string& path() const { return path_; }

  /// What `write` leaves at the path that it is given. That may be "-", which stands for standard output.
  static Bytes collect(const std::function<void(const std::string& path)>& write);

 private:
  [[maybe_unused]] int descriptor_ = -1;
  std::string path_;
};

}  // namespace weft

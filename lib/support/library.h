#pragma once

#include <filesystem>
#include <memory>

#include "support/bytes.h"

namespace weft {

/// A shared library, loaded for as long as this lives. Failures throw std::runtime_error.
class Library {
 public:
  static Library open(const std::filesystem::path& path);
  /// Needs no folder that can be written or executed.
  static Library from_bytes(ByteView image);

  void* symbol(const std::string& name) const;

 private:
  struct Close {
    void operator()(void* handle) const;
  };

  std::unique_ptr<void, Close> handle_;
};

}  // namespace weft

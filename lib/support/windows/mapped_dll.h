#pragma once

#include <memory>

#include "support/windows/win32.h"

namespace weft {

/// A DLL that imports nothing and has no entry point, laid out in memory as the system would do it. The
/// system loads only files, and a file for each kernel would be scanned for viruses, and left behind by a
/// crash.
class MappedDll {
 public:
  /// Throws std::runtime_error.
  explicit MappedDll(ByteView file);

  /// Null if the DLL does not export it.
  void* find(std::string_view name) const;

 private:
  struct Release {
    void* unwind_table;
    void operator()(uint8_t* image) const;
  };

  std::span<uint8_t> image() const { return {image_.get(), headers_.SizeOfImage}; }
  void relocate();
  void register_unwind_table();

  IMAGE_OPTIONAL_HEADER headers_{};
  std::unique_ptr<uint8_t, Release> image_;
};

}  // namespace weft

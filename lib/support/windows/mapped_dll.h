#pragma once

#include <memory>

#include "support/windows/win32.h"

namespace weft {

/// A DLL without imports or an entry point, mapped from memory. LoadLibrary needs a file, and a file for each
/// kernel would be scanned for viruses and left behind after a crash.
class MappedDll {
 public:
  /// Throws std::runtime_error.
  explicit MappedDll(ByteView file);

  /// Returns the address of an exported symbol, or null.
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

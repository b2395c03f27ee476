#pragma once

#include <filesystem>
#include <list>
#include <memory>
#include <optional>

#include "support/bytes.h"

namespace weft {

/// A shared library that stays loaded until the last copy of this object is destroyed. Failures throw
/// std::runtime_error.
class Library {
 public:
  static Library open(const std::filesystem::path& path);
  /// Loads a library from System32, or from the dynamic linker's search path. Returns nothing if that fails.
  static std::optional<Library> open_system(const char* name);
  /// Maps a library that has no imports from memory, without the system's loader, so no writable or
  /// executable folder is needed. On Linux, `name` appears in /proc/PID/maps.
  static Library from_bytes(ByteView image, const std::string& name);

  /// Keeps the library loaded until the process exits, as one that starts threads requires. Not thread-safe.
  const Library& keep_loaded() const {
    static auto& kept = *new std::list<Library>;
    return kept.emplace_back(*this);
  }

  void* symbol(const std::string& name) const {
    void* address = find(name);
    if (address == nullptr) throw std::runtime_error("the library has no symbol " + name);
    return address;
  }
  /// Like `symbol`, but returns null if the symbol is missing.
  void* find(const std::string& name) const;

 private:
  struct State;

  explicit Library(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
};

}  // namespace weft

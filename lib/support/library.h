#pragma once

#include <filesystem>
#include <list>
#include <memory>
#include <optional>

#include "support/bytes.h"

namespace weft {

/// A shared library, loaded for as long as this or a copy lives. Failures throw std::runtime_error.
class Library {
 public:
  static Library open(const std::filesystem::path& path);
  /// Looks where the system keeps its own: in System32, or on the dynamic linker's path. Empty if it is not
  /// there.
  static std::optional<Library> open_system(const char* name);
  /// For a library that imports nothing. Needs no folder that can be written or executed, and the system's
  /// loader takes no part. On Linux, `name` appears in the process's memory map.
  static Library from_bytes(ByteView image, const std::string& name);

  /// For one that starts threads of its own. One thread at a time may call it.
  const Library& kept_for_good() const {
    static auto& kept = *new std::list<Library>;
    return kept.emplace_back(*this);
  }

  void* symbol(const std::string& name) const {
    void* address = find(name);
    if (address == nullptr) throw std::runtime_error("the library has no symbol " + name);
    return address;
  }
  /// Null if there is no such symbol.
  void* find(const std::string& name) const;

 private:
  struct State;

  explicit Library(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
};

}  // namespace weft

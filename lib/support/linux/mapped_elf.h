#pragma once

#include <link.h>

#include <map>
#include <memory>
#include <string>

#include "support/bytes.h"

namespace weft {

/// A shared object without imports or constructors, mapped without the dynamic linker. dlopen is avoided
/// because it searches all loaded objects on each call, needs a /proc path for an image in memory, and takes
/// a lock that the application holds while a library's constructors run.
class MappedElf {
 public:
  /// `name` appears in /proc/PID/maps. Throws std::runtime_error.
  MappedElf(ByteView file, const std::string& name);

  /// Returns the address of an exported symbol, or null.
  void* find(const std::string& name) const;

 private:
  struct Unmap {
    size_t size;
    void operator()(uint8_t* image) const;
  };

  std::span<uint8_t> image() const { return {image_.get(), image_.get_deleter().size}; }
  void map_segments(ByteView file, std::span<const ElfW(Phdr)> segments, const std::string& name);
  void relocate(ByteView file, const ElfW(Shdr) & table);
  void add_exports(ByteView file, const ElfW(Shdr) & table, const ElfW(Shdr) & names);

  std::unique_ptr<uint8_t, Unmap> image_;
  std::map<std::string, void*> exports_;
};

}  // namespace weft

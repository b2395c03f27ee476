#include "support/library.h"

#include <dlfcn.h>
#include <sys/mman.h>

#include <atomic>

#include "support/descriptor.h"
#include "support/text.h"

namespace weft {
namespace {

/// The dynamic linker takes a name that it has seen for the library that it had then, and descriptors'
/// numbers repeat. So each library gets a spelling of its own, with a count written in steps that lead
/// nowhere.
std::string unique_path_of(const Descriptor& file) {
  static std::atomic<uint64_t> count;
  // A debugger would take "self" for itself.
  std::error_code error;
  const std::filesystem::path self = std::filesystem::read_symlink("/proc/self", error);
  std::string path = concat("/proc/", self.string(), "/fd/");
  for (uint64_t bits = ++count; bits != 0; bits >>= 1) path += (bits & 1) != 0 ? "./" : "/";
  return concat(path, file.number());
}

}  // namespace

void Library::Close::operator()(void* handle) const { dlclose(handle); }

Library Library::open(const std::filesystem::path& path) {
  Library library;
  library.handle_.reset(dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL));
  if (!library.handle_) throw std::runtime_error(dlerror());
  return library;
}

Library Library::from_bytes(ByteView image) {
  const Descriptor file(memfd_create("weft-kernel", MFD_CLOEXEC));
  if (!file || !file.write_all(image)) throw_errno("cannot hold a kernel's code in memory");
  return open(unique_path_of(file));
}

void* Library::symbol(const std::string& name) const {
  void* address = dlsym(handle_.get(), name.c_str());
  if (address == nullptr) throw std::runtime_error("the library has no symbol " + name);
  return address;
}

}  // namespace weft

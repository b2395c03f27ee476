#include "support/library.h"

#include <dlfcn.h>

#include <variant>

#include "support/linux/mapped_elf.h"

namespace weft {
namespace {

struct Close {
  void operator()(void* handle) const { dlclose(handle); }
};
using LinkerHandle = std::unique_ptr<void, Close>;

}  // namespace

struct Library::State {
  std::variant<LinkerHandle, MappedElf> image;
};

Library Library::open(const std::filesystem::path& path) {
  LinkerHandle handle(dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL));
  if (!handle) throw std::runtime_error(dlerror());
  return Library(std::make_shared<State>(State{std::move(handle)}));
}

std::optional<Library> Library::open_system(const char* name) try {
  return open(name);
} catch (const std::runtime_error&) {
  return std::nullopt;
}

Library Library::from_bytes(ByteView image, const std::string& name) {
  return Library(std::make_shared<State>(State{MappedElf(image, name)}));
}

void* Library::find(const std::string& name) const {
  if (const auto* mapped = std::get_if<MappedElf>(&state_->image)) return mapped->find(name);
  return dlsym(std::get<LinkerHandle>(state_->image).get(), name.c_str());
}

}  // namespace weft

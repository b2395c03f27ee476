#include "support/library.h"

#include <variant>

#include "support/files.h"
#include "support/windows/mapped_dll.h"

namespace weft {
namespace {

struct Free {
  void operator()(HMODULE module) const { FreeLibrary(module); }
};
using Module = std::unique_ptr<std::remove_pointer_t<HMODULE>, Free>;

/// Loads a DLL, without the error dialogue that Windows shows for a damaged one.
Module load(const std::filesystem::path& path, DWORD search) {
  DWORD mode = 0;
  SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);
  Module module(LoadLibraryExW(path.c_str(), nullptr, search));
  const DWORD error = GetLastError();
  SetThreadErrorMode(mode, nullptr);
  if (!module) throw_last_error(to_utf8(path), error);
  return module;
}

}  // namespace

struct Library::State {
  std::variant<Module, MappedDll> image;
};

Library Library::open(const std::filesystem::path& path) {
  return Library(
      std::make_shared<State>(State{load(absolute(path).make_preferred(), LOAD_WITH_ALTERED_SEARCH_PATH)}));
}

std::optional<Library> Library::open_system(const char* name) try {
  return Library(std::make_shared<State>(State{load(name, LOAD_LIBRARY_SEARCH_SYSTEM32)}));
} catch (const std::runtime_error&) {
  return std::nullopt;
}

Library Library::from_bytes(ByteView image, const std::string& /*name*/) {
  return Library(std::make_shared<State>(State{MappedDll(image)}));
}

void* Library::find(const std::string& name) const {
  if (const auto* mapped = std::get_if<MappedDll>(&state_->image)) return mapped->find(name);
  return reinterpret_cast<void*>(GetProcAddress(std::get<Module>(state_->image).get(), name.c_str()));
}

}  // namespace weft

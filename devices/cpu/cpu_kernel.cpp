#include "cpu/cpu_kernel.h"

#include <mutex>

#include "client/cache.h"
#include "protocol/digest.h"
#include "support/files.h"
#include "support/log.h"
#include "support/system.h"
#include "support/threads.h"

namespace weft {
namespace {

/// Kernel libraries that the system's loader has opened and that are no longer needed. They are closed at the
/// next load. A pool thread must not close one: the application may be waiting for that thread from a
/// library's constructor, while it holds the loader's lock.
class RetiredLibraries {
 public:
  void add(std::list<Library>& libraries) {
    const std::scoped_lock lock(mutex_);
    libraries_.splice(libraries_.end(), libraries);
  }

  void close_all() {
    std::list<Library> closing;  // Destroyed after the mutex is unlocked.
    const std::scoped_lock lock(mutex_);
    closing.swap(libraries_);
  }

 private:
  std::mutex mutex_;
  std::list<Library> libraries_;
};

/// Writes the code to a file, where debuggers and profilers can read its symbols. Empty if it is neither
/// dumped nor built with -g, or cannot be written.
std::optional<std::filesystem::path> save_library(const NativeCode& code) {
  const std::filesystem::path name =
      from_utf8(concat(code.entry, ".", digest_of(code.library).substr(0, 8), library_suffix));
  const std::filesystem::path& dumps = settings().dump_folder;
  if (!dumps.empty() && replace_file(dumps / name, code.library)) return dumps / name;
  return code.has_debug_info ? keep_in_cache(name, code.library) : std::nullopt;
}

/// Loads dumped or debuggable code through the system's loader, since debuggers see no other libraries. Empty
/// for any other code.
std::optional<Library> open_for_debuggers(const NativeCode& code) {
  if (!code.has_debug_info && settings().dump_folder.empty()) return std::nullopt;
  per_process<RetiredLibraries>().close_all();
  try {
    if (const auto path = save_library(code)) return Library::open(*path);
  } catch (const std::runtime_error& error) {
    log(LogLevel::error, error.what());  // The file system may be mounted noexec.
  }
  return std::nullopt;
}

}  // namespace

CpuKernel::CpuKernel(const NativeCode& code) {
  const std::optional<Library> opened = open_for_debuggers(code);
  is_from_file_ = opened.has_value();
  library_.push_back(opened ? *opened : Library::from_bytes(code.library, code.entry));
  entry_ = reinterpret_cast<KernelEntry>(library_.front().symbol(code.entry));
}

CpuKernel::~CpuKernel() {
  if (is_from_file_) per_process<RetiredLibraries>().add(library_);
}

}  // namespace weft

#include "support/files.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <array>
#include <cstdlib>

#include "support/environment.h"
#include "support/posix/descriptor.h"

namespace weft {
namespace {

/// Without O_NONBLOCK, opening a FIFO would block the caller.
Descriptor open_to_read(const std::filesystem::path& path) {
  return Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
}

std::optional<Bytes> read_all(const Descriptor& file) {
  Bytes contents;
  std::array<uint8_t, 8192> block;
  while (const ssize_t count = uninterrupted([&] { return read(file.number(), &block, block.size()); })) {
    if (count < 0) return std::nullopt;
    contents.insert(contents.end(), block.begin(), block.begin() + count);
  }
  return contents;
}

bool is_private(const struct stat& status) {
  // Many systems give each user a private group with the same id, and make files group-writable by default.
  const mode_t others = status.st_gid == geteuid() ? S_IWOTH : S_IWOTH | S_IWGRP;
  return status.st_uid == geteuid() && (status.st_mode & others) == 0;
}

}  // namespace

std::optional<Bytes> read_file(const std::filesystem::path& path) { return read_all(open_to_read(path)); }

std::optional<Bytes> read_private_file(const std::filesystem::path& path) {
  const Descriptor file = open_to_read(path);
  struct stat status{};
  if (fstat(file.number(), &status) != 0 || !S_ISREG(status.st_mode) || !is_private(status))
    return std::nullopt;
  return read_all(file);
}

bool replace_file(const std::filesystem::path& path, ByteView contents) {
  std::string temporary = path.string() + ".XXXXXX";
  const Descriptor file(mkostemp(temporary.data(), O_CLOEXEC));
  if (!file) return false;
  if (file.fill(contents) && rename(temporary.c_str(), path.c_str()) == 0) return true;
  unlink(temporary.c_str());
  return false;
}

bool make_private_folder(const std::filesystem::path& folder) {
  std::error_code ignored;
  std::filesystem::create_directories((folder / "").parent_path().parent_path(), ignored);
  mkdir(folder.c_str(), S_IRWXU);
  struct stat status{};
  return stat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && is_private(status);
}

std::filesystem::path user_cache_folder(std::string_view program) {
  const auto folder_in = [](const char* variable) {
    const std::filesystem::path folder = environment_variable(variable).value_or("");
    return folder.is_absolute() ? folder : std::filesystem::path();
  };
  if (const auto cache = folder_in("XDG_CACHE_HOME"); !cache.empty()) return cache / program;
  if (const auto home = folder_in("HOME"); !home.empty()) return home / ".cache" / program;
  return {};
}

}  // namespace weft

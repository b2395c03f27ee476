#include "support/files.h"

#include <algorithm>
#include <array>

#include "support/environment.h"
#include "support/text.h"
#include "support/threads.h"
#include "support/windows/win32.h"

namespace weft {

std::optional<Bytes> read_file(const std::filesystem::path& path) {
  const SystemHandle file = open_shared(path.c_str(), GENERIC_READ, OPEN_EXISTING);
  // Reading from a pipe or the console could block the caller.
  if (!file || GetFileType(file.get()) != FILE_TYPE_DISK) return std::nullopt;
  Bytes contents;
  std::array<uint8_t, 8192> block;
  for (DWORD count = 0; ReadFile(file.get(), block.data(), block.size(), &count, nullptr);) {
    if (count == 0) return contents;
    contents.insert(contents.end(), block.begin(), block.begin() + count);
  }
  return std::nullopt;
}

// Files inherit their folder's ACL, which make_private_folder has checked.
std::optional<Bytes> read_private_file(const std::filesystem::path& path) { return read_file(path); }

bool replace_file(const std::filesystem::path& path, ByteView contents) {
  const std::wstring temporary = path.native() + widen(concat(".", GetCurrentThreadId(), "-", now()));
  const bool written = open_shared(temporary.c_str(), GENERIC_WRITE, CREATE_NEW).write_all(contents);
  if (written && MoveFileExW(temporary.c_str(), path.c_str(), MOVEFILE_REPLACE_EXISTING)) return true;
  DeleteFileW(temporary.c_str());
  // A file that another process has open cannot be replaced. That is harmless if it already has these
  // contents.
  const std::optional<Bytes> present = read_file(path);
  return present && std::ranges::equal(*present, contents);
}

std::filesystem::path user_cache_folder(std::string_view program) {
  const std::filesystem::path folder = from_utf8(environment_variable("LOCALAPPDATA").value_or(""));
  return folder.is_absolute() ? folder / program : "";
}

std::filesystem::path own_path() {
  std::wstring path(UNICODE_STRING_MAX_CHARS, L'\0');
  path.resize(GetModuleFileNameW(own_module(), path.data(), path.size()));
  // Package managers install symbolic links, which are resolved. Other paths keep their spelling.
  if ((GetFileAttributesW(path.c_str()) & FILE_ATTRIBUTE_REPARSE_POINT) == 0) return path;
  std::wstring target(UNICODE_STRING_MAX_CHARS, L'\0');
  target.resize(GetFinalPathNameByHandleW(open_shared(path.c_str(), 0, OPEN_EXISTING).get(), target.data(),
                                          target.size(), VOLUME_NAME_DOS));
  constexpr std::wstring_view verbatim = LR"(\\?\)";
  const bool is_on_drive = target.starts_with(verbatim) && target[verbatim.size() + 1] == L':';
  return is_on_drive ? target.substr(verbatim.size()) : path;
}

}  // namespace weft

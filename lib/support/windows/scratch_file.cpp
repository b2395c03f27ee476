#include "support/scratch_file.h"

#include <windows.h>

#include <array>
#include <fstream>

#include "support/files.h"

namespace weft {

ScratchFile::ScratchFile(ByteView contents) {
  std::array<wchar_t, MAX_PATH + 1> folder{};
  std::array<wchar_t, MAX_PATH> name{};
  if (GetTempPathW(folder.size(), folder.data()) == 0 ||
      GetTempFileNameW(folder.data(), L"wft", 0, name.data()) == 0) {
    throw std::runtime_error("cannot create a file in the temporary folder (%TMP%)");
  }
  const std::filesystem::path path(name.data());
  path_ = to_utf8(path);
  if (!(std::ofstream(path, std::ios::binary) << text_of(contents) << std::flush)) {
    DeleteFileW(path.c_str());
    throw std::runtime_error("cannot write the temporary file " + path_);
  }
}

// NOLINTNEXTLINE(bugprone-exception-escape): the path was converted from a valid one.
ScratchFile::~ScratchFile() { DeleteFileW(from_utf8(path_).c_str()); }

Bytes ScratchFile::collect(const std::function<void(const std::string&)>& write) {
  const ScratchFile file;
  write(file.path());
  std::optional<Bytes> contents = read_file(from_utf8(file.path()));
  if (!contents) throw std::runtime_error("cannot read the temporary file " + file.path());
  return std::move(*contents);
}

}  // namespace weft

// Files and folders. Whatever goes wrong throws a Failure that names the path.
#pragma once

#include <filesystem>
#include <string>

namespace weft::tool {

std::string read_text(const std::filesystem::path& path);
/// Never leaves the file half written.
void write_text(const std::filesystem::path& path, const std::string& text);
/// For a file that takes long to make.
void check_can_write(const std::filesystem::path& path);

void make_folder(const std::filesystem::path& path);

/// A new folder that only this user can enter, removed with all that it holds.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace weft::tool

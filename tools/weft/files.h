// File and folder operations. Every error throws a Failure that names the path.
#pragma once

#include <filesystem>
#include <string>

namespace weft::tool {

std::string read_text(const std::filesystem::path& path);
/// Replaces a regular file atomically, so that it is never left half written.
void write_text(const std::filesystem::path& path, const std::string& text);
/// Throws if the file cannot be written, so that a long run fails before it starts.
void check_can_write(const std::filesystem::path& path);

void make_folder(const std::filesystem::path& path);

/// A new folder that only this user can access. The destructor removes it with its contents.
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

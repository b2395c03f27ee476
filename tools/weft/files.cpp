#include "files.h"

#include <fstream>
#include <random>

#include "failure.h"
#include "support/files.h"

namespace weft::tool {

namespace fs = std::filesystem;

std::string read_text(const fs::path& path) {
  const std::optional<Bytes> contents = read_file(path);
  if (!contents) throw Failure(Exit::bad_input, path.string() + ": cannot be read");
  return std::string(text_of(*contents));
}

// The driver's replace_file would make a file that only its owner can read.
void write_text(const fs::path& path, const std::string& text) {
  const fs::path draft = fs::path(path) += ".part";
  std::ofstream file(draft, std::ios::binary);
  file << text;
  file.close();
  std::error_code error;
  if (file) fs::rename(draft, path, error);
  if (file && !error) return;
  fs::remove(draft, error);
  throw Failure(Exit::bad_input, path.string() + ": cannot be written");
}

void check_can_write(const fs::path& path) {
  const fs::path draft = fs::path(path) += ".part";
  std::error_code ignored;
  const bool can_write = path.has_filename() && !is_directory(path, ignored) && std::ofstream(draft);
  if (!can_write) throw Failure(Exit::bad_input, path.string() + ": cannot be written");
  fs::remove(draft, ignored);
}

void make_folder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) throw Failure(Exit::bad_input, path.string() + ": cannot make this folder: " + error.message());
}

TemporaryFolder::TemporaryFolder() {
  std::random_device random;
  path_ = fs::temp_directory_path() / ("weft-" + std::to_string(random()) + std::to_string(random()));
  if (!make_private_folder(path_))
    throw Failure(Exit::bad_input, path_.string() + ": cannot make this folder");
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace weft::tool

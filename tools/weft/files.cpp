#include "files.h"

#include <array>
#include <fstream>
#include <random>

#include "failure.h"
#include "support/files.h"

namespace weft::tool {

namespace fs = std::filesystem;

namespace {

std::string unique_name() {
  std::random_device random;
  return "weft-" + std::to_string(random()) + std::to_string(random());
}

/// True for a special file, such as a pipe or /dev/null, which must be written in place and not replaced.
bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return is_other(path, ignored);
}

/// Resolves symbolic links. Returns the path unchanged if that fails.
fs::path target_of(const fs::path& path) {
  std::error_code error;
  const fs::path target = canonical(path, error);
  return error ? path : target;
}

bool write_in_place(const fs::path& path, const std::string& text) {
  std::ofstream file(path, std::ios::binary);
  file << text;
  file.close();
  return file.good();
}

/// Replaces a file atomically. replace_file of lib/support is not used, because only the owner can read the
/// files that it creates.
bool write_and_rename(const fs::path& path, const std::string& text) {
  const fs::path temporary = path.parent_path() / unique_name();
  std::error_code error = std::make_error_code(std::errc::io_error);
  if (write_in_place(temporary, text)) fs::rename(temporary, path, error);
  if (!error) return true;
  fs::remove(temporary, error);
  return false;
}

}  // namespace

// read_file of lib/support is not used, because it does not wait for data from a pipe.
std::string read_text(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  for (std::array<char, 8192> block; file;)
    text.append(block.data(), file.read(block.data(), block.size()).gcount());
  if (!file.eof() || file.bad()) throw Failure(Exit::bad_input, to_utf8(path) + ": cannot be read");
  return text;
}

void write_text(const fs::path& path, const std::string& text) {
  if (!(is_stream(path) ? write_in_place(path, text) : write_and_rename(target_of(path), text)))
    throw Failure(Exit::bad_input, to_utf8(path) + ": cannot be written");
}

void check_can_write(const fs::path& path) {
  if (is_stream(path)) return;
  const fs::path temporary = target_of(path).parent_path() / unique_name();
  std::error_code ignored;
  const bool can_write = path.has_filename() && !is_directory(path, ignored) && std::ofstream(temporary);
  if (!can_write) throw Failure(Exit::bad_input, to_utf8(path) + ": cannot be written");
  fs::remove(temporary, ignored);
}

void make_folder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error)
    throw Failure(Exit::bad_input, to_utf8(path) + ": cannot create this folder: " + error.message());
}

TemporaryFolder::TemporaryFolder() {
  path_ = fs::temp_directory_path() / unique_name();
  if (!make_private_folder(path_))
    throw Failure(Exit::bad_input, to_utf8(path_) + ": cannot create this folder");
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace weft::tool

#include "client/cache.h"

#include <algorithm>

#include "protocol/build_id.h"
#include "protocol/digest.h"
#include "support/files.h"
#include "support/log.h"

namespace weft {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view suffix = ".weft";
/// Entries are spread over this many folders by their first digit. Each is kept within its share of the cap,
/// so a store looks through only one.
constexpr uint64_t folder_count = 16;

struct Stored {
  std::string working_folder;
  Reply reply;

  WEFT_FIELDS(working_folder, reply)
};

bool cache_is_usable() {
  const fs::path& folder = settings().cache_folder;
  if (!settings().cache || folder.empty()) return false;
  if (make_private_folder(folder)) return true;
  log(LogLevel::error, "not caching in ", folder.string(),
      ": it is missing, or another user can write to it");
  return false;
}

fs::path path_of(const std::string& name) {
  return settings().cache_folder / name.substr(0, 1) / concat(name, suffix);
}

bool is_unchanged(const Dependency& dependency) {
  const std::optional<Bytes> content = read_file(from_utf8(dependency.path));
  if (!content || !dependency.content) return !content && !dependency.content;
  return text_of(*content) == *dependency.content;
}

/// Removes the entries that were used longest ago, until the rest fit.
void trim(const fs::path& folder) {
  std::error_code error;
  std::vector<std::tuple<fs::file_time_type, uint64_t, fs::path>> entries;
  for (fs::directory_iterator file(folder, error), end; file != end; file.increment(error)) {
    // The suffix is in the middle of a draft's name, which a killed process may have left.
    if (file->path().filename().string().find(suffix) == std::string::npos) continue;
    const uint64_t size = file->file_size(error);
    if (!error) entries.emplace_back(file->last_write_time(error), size, file->path());
  }
  std::ranges::sort(entries, std::greater());
  uint64_t total = 0;
  for (const auto& [time, size, path] : entries) {
    total += size;
    if (total > (settings().cache_megabytes << 20) / folder_count) fs::remove(path, error);
  }
}

}  // namespace

CacheEntry::CacheEntry(const Request& request) {
  if (!cache_is_usable()) return;
  Request key = request;
  if (auto* compiling = std::get_if<CompileRequest>(&key))
    working_folder_ = std::exchange(compiling->working_folder, "");
  if (const auto* generating = std::get_if<GenerateRequest>(&key);
      generating && !generating->dump_folder.empty())
    return;
  name_ = digest_of(bytes_of(concat(build_id(), digest_of(encode(key)))));
}

CacheEntry::CacheEntry(std::string_view compiler, ByteView input) {
  if (cache_is_usable()) name_ = digest_of(bytes_of(concat(build_id(), compiler, digest_of(input))));
}

std::optional<Reply> CacheEntry::load() const {
  if (name_.empty()) return std::nullopt;
  const std::optional<Bytes> file = read_file(path_of(name_));
  const std::optional<ByteView> contents = file ? unseal(*file) : std::nullopt;
  if (!contents) return std::nullopt;
  try {
    auto [working_folder, reply] = decode<Stored>(*contents);
    if (!reply.dependencies.empty() && working_folder != working_folder_) return std::nullopt;
    if (!std::ranges::all_of(reply.dependencies, is_unchanged)) return std::nullopt;
    std::error_code ignored;
    fs::last_write_time(path_of(name_), fs::file_time_type::clock::now(), ignored);
    return reply;
  } catch (const MalformedMessage&) {
    return std::nullopt;
  }
}

void CacheEntry::store(const Reply& reply) const {
  if (name_.empty() || !reply.cacheable || reply.outcome != Outcome::success) return;
  const fs::path path = path_of(name_);
  if (!make_private_folder(path.parent_path()) ||
      !replace_file(path, seal(encode(Stored{working_folder_, reply})))) {
    log(LogLevel::error, "cannot write ", path.string());
  }
  // Looking through a folder takes longer than a store, so one store in eight does, and each large one.
  const uint64_t size = reply.code ? reply.code->library.size() : reply.module->bitcode.size();
  if (name_[1] <= '1' || size > settings().cache_megabytes << 10) trim(path.parent_path());
}

}  // namespace weft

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
constexpr size_t digest_length = 32;
/// Entries are spread over this many subfolders by the first hex digit of their name. Each subfolder gets an
/// equal share of the size limit, so trimming has to scan only one.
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
  log(LogLevel::error, "not caching in ", to_utf8(folder),
      ": the folder cannot be created, or another user can write to it");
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

std::vector<fs::directory_entry> entries_of(const fs::path& folder) {
  std::error_code error;
  std::vector<fs::directory_entry> entries;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error))
    entries.push_back(*entry);
  return entries;
}

uint64_t bytes_in(const fs::directory_entry& entry) {
  std::error_code error;
  uint64_t bytes = entry.file_size(error);
  if (!error) return bytes;
  bytes = 0;
  if (entry.is_symlink(error)) return bytes;
  for (const fs::directory_entry& part : entries_of(entry)) bytes += bytes_in(part);
  return bytes;
}

std::vector<CacheItem> items_in(const fs::path& folder) {
  std::vector<CacheItem> items;
  for (const fs::directory_entry& entry : entries_of(folder)) {
    // The suffix need not end the name: a killed process may have left a temporary file, NAME.weft.XXXXXX.
    if (to_utf8(entry.path().filename()).find(suffix) != digest_length) continue;
    std::error_code ignored;
    items.push_back({entry.last_write_time(ignored), bytes_in(entry), entry.path()});
  }
  return items;
}

uint64_t folder_share_bytes() { return (settings().cache_megabytes << 20) / folder_count; }
/// The size to which trimming reduces a subfolder.
uint64_t kept_bytes() { return folder_share_bytes() / 8 * 7; }

/// Scanning a subfolder takes longer than storing an entry, so a store trims only at random: on average, once
/// for every 128th of the subfolder's share that is written.
bool is_time_to_trim(const std::string& name, uint64_t stored_bytes) {
  const uint64_t random_bits = std::stoull(name.substr(1, 15), nullptr, 16);
  return random_bits % (folder_share_bytes() / 128 + 1) < stored_bytes;
}

/// Removes the least recently used items, leaving enough space for the stores until the next trim.
void trim(const fs::path& folder) {
  std::vector<CacheItem> items = items_in(folder);
  std::ranges::sort(items, std::greater());
  uint64_t total = 0;
  std::error_code ignored;
  for (const CacheItem& item : items) {
    total += item.bytes;
    if (total > kept_bytes()) fs::remove_all(item.path, ignored);
  }
}

}  // namespace

std::optional<fs::path> keep_in_cache(const fs::path& file_name, ByteView contents) {
  if (!cache_is_usable()) return std::nullopt;
  const fs::path folder = path_of(digest_of(contents));
  if (!make_private_folder(folder.parent_path())) return std::nullopt;
  trim(folder.parent_path());
  const bool is_saved = make_private_folder(folder) && replace_file(folder / file_name, contents);
  return is_saved ? std::optional(folder / file_name) : std::nullopt;
}

std::vector<CacheItem> cache_items() {
  std::vector<CacheItem> items;
  if (settings().cache_folder.empty()) return items;
  for (const char digit : std::string_view("0123456789abcdef"))
    std::ranges::move(items_in(settings().cache_folder / std::string(1, digit)), std::back_inserter(items));
  return items;
}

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
  const std::optional<Bytes> file = read_private_file(path_of(name_));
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
  const Bytes contents = seal(encode(Stored{working_folder_, reply}));
  if (contents.size() > kept_bytes()) return;
  if (!make_private_folder(path.parent_path()) || !replace_file(path, contents))
    log(LogLevel::error, "cannot write the cache entry ", to_utf8(path));
  if (is_time_to_trim(name_, contents.size())) trim(path.parent_path());
}

}  // namespace weft

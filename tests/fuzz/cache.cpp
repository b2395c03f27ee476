// Fuzzes the entries of the cache in WEFT_CACHE_DIR. The checksum is recomputed for each input.
#include "client/cache.h"

#include "fuzzer.h"
#include "protocol/digest.h"
#include "support/files.h"

namespace weft::fuzz {

void try_input(ByteView input) {
  static const CacheEntry entry("fuzzer", {});
  static const std::filesystem::path file = [] {
    entry.store({.outcome = Outcome::success});
    insist(cache_items().size() == 1, "the cache is there, and was empty");
    return cache_items().front().path;
  }();
  constexpr size_t digest_bytes = 32;
  const Bytes contents =
      input.size() < digest_bytes ? Bytes(input.begin(), input.end()) : seal(input.subspan(digest_bytes));
  insist(replace_file(file, contents), "the entry can be written");
  entry.load();
}

}  // namespace weft::fuzz

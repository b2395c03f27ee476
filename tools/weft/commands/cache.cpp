// `weft cache`: shows and clears the kernel cache.
#include "client/cache.h"

#include <iostream>

#include "commands/commands.h"
#include "json.h"
#include "support/files.h"
#include "support/settings.h"
#include "text.h"

namespace weft::tool {
namespace {

constexpr const char* cache_footer = R"(Examples:
  weft cache
  weft cache --json
  weft cache clear)";

struct CacheOptions {
  std::string action = "show";
  bool json = false;
};

void clear_cache() {
  for (const CacheItem& item : cache_items()) {
    std::error_code error;
    remove_all(item.path, error);
    if (error) throw Failure(Exit::bad_input, to_utf8(item.path) + ": cannot be removed: " + error.message());
  }
}

Exit run(const CacheOptions& options) {
  if (options.action == "clear") clear_cache();
  const std::vector<CacheItem> items = cache_items();
  uint64_t bytes = 0;
  for (const CacheItem& item : items) bytes += item.bytes;
  const std::string folder = to_utf8(settings().cache_folder);
  const uint64_t limit = settings().cache_megabytes << 20;
  const bool enabled = settings().cache && !folder.empty();
  if (options.json) {
    std::cout << json_text({{"schema", 1},
                            {"folder", folder},
                            {"enabled", enabled},
                            {"entries", items.size()},
                            {"bytes", bytes},
                            {"limit_bytes", limit}});
  } else {
    std::cout << "Folder:  " << (folder.empty() ? "none" : folder) << (enabled ? "" : " (not in use)")
              << "\nEntries: " << items.size() << "\nSize:    " << size_text(bytes) << " of "
              << size_text(limit) << '\n';
  }
  return Exit::success;
}

}  // namespace

Action define_cache(CLI::App& command) {
  const auto options = std::make_shared<CacheOptions>();
  command.footer(cache_footer);
  command.add_option("ACTION", options->action, "Show the cache's size (the default), or clear it")
      ->check(CLI::IsMember({"show", "clear"}));
  command.add_flag("--json", options->json, "Print JSON");
  return [options] { return run(*options); };
}

}  // namespace weft::tool

#include "support/files.h"

#include <dlfcn.h>
#include <link.h>

namespace weft {

std::filesystem::path own_path() {
  Dl_info info{};
  void* map = nullptr;
  if (dladdr1(reinterpret_cast<void*>(&own_path), &info, &map, RTLD_DL_LINKMAP) == 0) return {};
  const char* name = static_cast<link_map*>(map)->l_name;
  std::error_code ignored;
  return std::filesystem::canonical(*name != '\0' ? name : "/proc/self/exe", ignored);
}

}  // namespace weft

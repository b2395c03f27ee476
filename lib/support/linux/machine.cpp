#include "support/machine.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <string>
#include <vector>

#include "support/files.h"

namespace weft {
namespace {

using std::filesystem::path;

/// Returns the positive numbers at the start of a file, up to the first other word, such as "max".
std::vector<uint64_t> numbers_in(const path& file) {
  std::vector<uint64_t> numbers;
  std::ifstream stream(file);
  for (int64_t number = 0; stream >> number && number > 0;) numbers.push_back(number);
  return numbers;
}

/// Returns the folders of the process's cgroups for a controller, and of their ancestors, for both cgroup v1
/// and v2.
std::vector<path> control_groups(const std::string& controller) {
  std::vector<path> folders;
  std::ifstream list("/proc/self/cgroup");
  for (std::string line; std::getline(list, line);) {  // "4:cpu,cpuacct:/a/b", or "0::/a/b"
    const size_t first = line.find(':');
    const size_t second = line.find(':', first + 1);
    if (second == std::string::npos) continue;
    const std::string controllers = line.substr(first + 1, second - first - 1);
    if (!controllers.empty() && ("," + controllers + ",").find("," + controller + ",") == std::string::npos)
      continue;
    folders.push_back(path("/sys/fs/cgroup") / controllers);
    for (const path& step : path(line.substr(second + 1)).relative_path())
      folders.push_back(folders.back() / step);
  }
  return folders;
}

uint64_t address_space_bytes() {
  rlimit limit{};
  return getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? limit.rlim_cur : UINT64_MAX;
}

}  // namespace

uint32_t processor_quota() {
  // A thread's stack and malloc arena reserve about 70 MiB of address space.
  constexpr uint64_t address_space_per_thread = 256 << 20;
  uint64_t quota = std::clamp<uint64_t>(address_space_bytes() / address_space_per_thread, 1, UINT32_MAX);
  for (const path& group : control_groups("cpu")) {
    std::vector<uint64_t> share;  // The quota, then the period.
    for (const char* file : {"cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"})
      std::ranges::copy(numbers_in(group / file), std::back_inserter(share));
    if (share.size() == 2) quota = std::min(quota, (share[0] + share[1] - 1) / share[1]);
  }
  return quota;
}

uint64_t usable_memory_bytes() {
  uint64_t bytes = uint64_t{1} * sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  for (const path& group : control_groups("memory")) {
    for (const char* file : {"memory.max", "memory.limit_in_bytes"})
      for (const uint64_t limit : numbers_in(group / file)) bytes = std::min(bytes, limit);
  }
  // Part of the address space must remain for stacks, heaps and libraries.
  return std::min<uint64_t>({bytes, address_space_bytes() / 2, SIZE_MAX / 4 + 1});
}

uint64_t private_resident_bytes() {
  const std::vector<uint64_t> pages = numbers_in("/proc/self/statm");  // Total, resident, shared.
  return pages.size() < 3 ? 0 : (pages[1] - pages[2]) * sysconf(_SC_PAGESIZE);
}

uint32_t processor_megahertz() {
  const std::vector<uint64_t> kilohertz = numbers_in("/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq");
  if (!kilohertz.empty()) return kilohertz[0] / 1000;
  std::ifstream processors("/proc/cpuinfo");
  for (std::string line; std::getline(processors, line);) {
    if (line.starts_with("cpu MHz")) return std::strtoul(line.c_str() + line.find(':') + 1, nullptr, 10);
  }
  return 0;
}

}  // namespace weft

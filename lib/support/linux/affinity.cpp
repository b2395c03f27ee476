#include "support/affinity.h"

#include <link.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <atomic>

#include "support/environment.h"
#include "support/library.h"

namespace weft {
namespace {

/// An array of sets, so that the mask can hold more than CPU_SETSIZE processors.
using AffinityMask = std::vector<cpu_set_t>;

std::atomic<const AffinityMask*> driver_mask;

/// True if the environment may make OpenMP bind threads. This is checked first because querying LLVM's or
/// Intel's OpenMP runtime initialises it.
bool openmp_may_bind() {
  constexpr std::array variables{"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY", "KMP_AFFINITY"};
  return std::ranges::any_of(variables,
                             [](const char* name) { return environment_variable(name).has_value(); });
}

/// Returns the paths of the executable (an empty string) and of loaded libraries with "omp" in their names.
/// Python packages load private, renamed copies of libgomp and libiomp5, which a global symbol lookup would
/// miss.
std::vector<std::string> possible_openmp_runtimes() {
  std::vector<std::string> paths;
  const auto add = [](dl_phdr_info* object, size_t, void* list) noexcept {
    const std::string_view path = object->dlpi_name;
    try {
      if (path.empty() || path.find("omp", path.rfind('/') + 1) != std::string_view::npos)
        static_cast<std::vector<std::string>*>(list)->emplace_back(path);
      return 0;
    } catch (const std::bad_alloc&) {
      return 1;
    }
  };
  dl_iterate_phdr(add, &paths);
  return paths;
}

/// Returns the OpenMP places of a library. Empty if it is not an OpenMP runtime or does not bind threads.
std::vector<Processors> places_of(const Library& runtime) {
  const auto count_places = reinterpret_cast<int (*)()>(runtime.find("omp_get_num_places"));
  const auto count_processors = reinterpret_cast<int (*)(int)>(runtime.find("omp_get_place_num_procs"));
  const auto get_processors = reinterpret_cast<void (*)(int, int*)>(runtime.find("omp_get_place_proc_ids"));
  if (count_places == nullptr || count_processors == nullptr || get_processors == nullptr) return {};
  std::vector<Processors> places;
  for (int place = 0, count = count_places(); place < count; ++place) {
    std::vector<int> numbers(count_processors(place));
    get_processors(place, numbers.data());
    places.emplace_back(numbers.begin(), numbers.end());
  }
  return places;
}

}  // namespace

Processors with_openmp_places(const Processors& affinity) {
  Processors all = affinity;
  if (!openmp_may_bind()) return all;
  for (const std::string& path : possible_openmp_runtimes()) {
    const std::optional<Library> runtime = Library::open_system(path.c_str());
    const std::vector<Processors> places = runtime ? places_of(*runtime) : std::vector<Processors>();
    // If the affinity does not contain the first place, something other than OpenMP has changed it since.
    if (places.empty() || !std::ranges::includes(affinity, places.front())) continue;
    for (const Processors& place : places) all.insert(place.begin(), place.end());
  }
  return all;
}

void set_driver_affinity(const Processors& processors) {
  auto mask = std::make_unique<AffinityMask>(*processors.rbegin() / CPU_SETSIZE + 1);
  for (const unsigned number : processors) CPU_SET(number % CPU_SETSIZE, &(*mask)[number / CPU_SETSIZE]);
  const AffinityMask* none = nullptr;
  if (driver_mask.compare_exchange_strong(none, mask.get())) std::ignore = mask.release();
}

bool has_driver_affinity() { return driver_mask != nullptr; }

void adopt_driver_affinity() {
  if (const AffinityMask* mask = driver_mask)
    sched_setaffinity(0, mask->size() * sizeof(cpu_set_t), mask->data());
}

}  // namespace weft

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

/// Several sets in a row hold more processors than CPU_SETSIZE.
using AffinityMask = std::vector<cpu_set_t>;

std::atomic<const AffinityMask*> driver_mask;

/// Asking LLVM's or Intel's runtime initialises it, so it is not asked without a reason.
bool openmp_may_bind() {
  constexpr std::array variables{"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY", "KMP_AFFINITY"};
  return std::ranges::any_of(variables,
                             [](const char* name) { return environment_variable(name).has_value(); });
}

/// The program, and the libraries with names such as libgomp and libiomp5. Python's packages load copies of
/// these privately and under other versions of the name, so no global symbol leads to them.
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

/// Empty if the library is no OpenMP runtime, or binds no thread.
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
    // If the first place is missing, something else has set the affinity since OpenMP did.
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

#include "coverage.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdlib>
#include <regex>
#include <set>
#include <span>
#include <utility>

#include "recipe.h"

namespace weft::generator {
namespace {

constexpr int min_vectorized_percent = 95;
/// With fewer candidate kernels than this, a run could miss that percentage by chance.
constexpr int min_candidates = 100;

struct Requirement {
  const char* transformation;
  int within_kernels;  ///< The number of kernels in which the transformation is expected about ten times.
};

constexpr Requirement requirements[] = {
    {"hot variant", 100},
    {"known arguments", 100},
    {"interleaved private memory", 100},
    {"irreducible loops", 100},
    {"versioned guards", 100},
    {"rivals", 100},
    {"joined accesses", 150},
    {"streaming stores", 150},
    {"yields", 150},
    {"merged groups", 400},
    {"exchanged dimensions", 300},
    {"row walks", 300},
    {"shortened chains", 400},
    {"packed panels", 600},
    {"padded tiles", 600},
    {"serial retry loops", 1000},
    {"loop strips", 1000},
    {"prefetches", 1000},
    {"vectorised loops", 1000},
    {"subroutines", 200},
    {"combined atomics", 1000},
    {"skipped groups", 200},
    {"lock-step", 300},
    {"turns", 1000},
};

constexpr Requirement gpu_requirements[] = {
    {"fused groups", 100},      {"extended waits", 150},     {"byte lookups", 100},
    {"mixed strides", 100},     {"disguised products", 100}, {"emulated lock-step", 150},
    {"spare invocations", 100},
};

constexpr Requirement checker_requirements[] = {{"a race", 100}, {"an uninitialised value", 100}};

bool is_possible(std::string_view transformation) {
  if (transformation == "byte lookups") return !tested_device().is_vulkan();
  if (transformation == "disguised products" || transformation == "spare invocations")
    return tested_device().is_vulkan();
  if (transformation == "emulated lock-step") return tested_device().usual_sub_group_size() < 32;
#if defined(__x86_64__) || defined(__i386__)
  if (__builtin_cpu_supports("avx") != 0) return true;
#endif
  return transformation != "streaming stores";
}

}  // namespace

void Coverage::add(uint64_t seed, const std::string& output, bool should_be_vectorized) {
  static const std::regex variant("generated: gangs of ([0-9]+)(?:[^\n]*with: ([^\n]*))?");
  static const std::regex name("[^, ][^,]*");
  const std::sregex_iterator end;
  std::set<std::string> names;
  std::multiset<int> widths;
  for (std::sregex_iterator line(output.begin(), output.end(), variant); line != end; ++line) {
    widths.insert(std::stoi((*line)[1]));
    for (std::sregex_iterator one((*line)[2].first, (*line)[2].second, name); one != end; ++one)
      names.insert(one->str());
  }
  names.erase("nothing");
  if (output.find("generated: a rival in gangs") != std::string::npos) names.insert("rivals");
  if (output.find("planted: the kernel has") != std::string::npos) names.insert("a race");
  if (output.find("planted: the kernel reads") != std::string::npos) names.insert("an uninitialised value");
  for (const std::string& transformation : names) ++kernels_with_[transformation];
  ++kernels_;
  // `widths` is empty if no launch ran: a device that flushes subnormals skips launches that involve one.
  if (!should_be_vectorized || widths.empty()) return;
  ++candidates_;
  // A rival without vectors is only tried against the vectorised variant.
  static const std::regex scalar_rival("a rival in gangs of 1 ");
  const auto rivals = std::distance(std::sregex_iterator(output.begin(), output.end(), scalar_rival), end);
  if (std::cmp_greater(widths.count(1), rivals)) scalar_seeds_.push_back(seed);
}

void Coverage::print() const {
  fmt::print("{} of {} vectorisable kernels were vectorised.\n", candidates_ - std::ssize(scalar_seeds_),
             candidates_);
  fmt::print("Number of kernels, by transformation:\n");
  // scripts/trials parses these lines.
  for (const auto& [transformation, count] : kernels_with_)
    fmt::print("{:7} with {}\n", count, transformation);
}

bool Coverage::is_enough() const {
  const auto reaches = [&](std::span<const Requirement> required) {
    bool all = true;
    for (const auto& [transformation, within_kernels] : required) {
      if (kernels_ < within_kernels || kernels_with_.contains(transformation) || !is_possible(transformation))
        continue;
      fmt::print("No kernel exercised the transformation \"{}\".\n", transformation);
      all = false;
    }
    return all;
  };
  if (is_checked()) return reaches(checker_requirements);
  if (runs_on_gpu()) return reaches(gpu_requirements);
  const bool enough = candidates_ < min_candidates ||
                      100 * std::ssize(scalar_seeds_) <= (100 - min_vectorized_percent) * candidates_;
  if (!enough)
    fmt::print("Fewer than {}% of the vectorisable kernels were vectorised. These seeds were not: {}\n",
               min_vectorized_percent, fmt::join(scalar_seeds_, " "));
  // Fixing the gang width or the instruction set rules out some transformations, so none is required then.
  if (std::getenv("WEFT_GANG_WIDTH") || std::getenv("WEFT_MAX_ISA")) return enough;
  return reaches(requirements) && enough;
}

}  // namespace weft::generator

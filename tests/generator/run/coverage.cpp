#include "coverage.h"

#include <fmt/format.h>

#include <cstdlib>
#include <regex>
#include <set>

namespace weft::generator {
namespace {

constexpr int least_vectorized_percent = 95;
/// A shorter run may miss that by chance.
constexpr int least_candidates = 100;

struct Demand {
  const char* transformation;
  int within_kernels;  ///< Enough to reach it about ten times.
};

constexpr Demand demands[] = {
    {"hot variant", 100},
    {"known arguments", 100},
    {"interleaved private memory", 100},
    {"irreducible loops", 100},
    {"versioned guards", 100},
    {"joined accesses", 150},
    {"streaming stores", 150},
    {"yields", 150},
    {"merged groups", 400},
    {"exchanged dimensions", 300},
    {"row walks", 300},
    {"shortened chains", 400},
    {"prefetches", 1000},
    {"vectorised loops", 1000},
};

bool is_possible(std::string_view transformation) {
#if defined(__x86_64__) || defined(__i386__)
  if (__builtin_cpu_supports("avx") != 0) return true;
#endif
  return transformation != "streaming stores";
}

}  // namespace

void Coverage::add(const std::string& output, bool should_be_vectorized) {
  static const std::regex variant("generated: gangs of ([0-9]+)(?:[^\n]*with: ([^\n]*))?");
  static const std::regex name("[^, ][^,]*");
  const std::sregex_iterator end;
  std::set<std::string> names;
  std::set<int> widths;
  for (std::sregex_iterator line(output.begin(), output.end(), variant); line != end; ++line) {
    widths.insert(std::stoi((*line)[1]));
    for (std::sregex_iterator one((*line)[2].first, (*line)[2].second, name); one != end; ++one)
      names.insert(one->str());
  }
  names.erase("nothing");
  for (const std::string& transformation : names) ++kernels_with_[transformation];
  ++kernels_;
  // A device that flushes denormals skips the launches that would meet one.
  if (!should_be_vectorized || widths.empty()) return;
  ++candidates_;
  vectorized_ += widths.contains(1) ? 0 : 1;
}

void Coverage::print() const {
  fmt::print("Of the {} that should be vectorised, {} were.\n", candidates_, vectorized_);
  for (const auto& [transformation, count] : kernels_with_)
    fmt::print("{:7} with {}\n", count, transformation);
}

bool Coverage::is_enough() const {
  bool enough = candidates_ < least_candidates || 100 * vectorized_ >= least_vectorized_percent * candidates_;
  if (!enough) fmt::print("Under {}% were vectorised.\n", least_vectorized_percent);
  // One width or one instruction set rules some out.
  if (std::getenv("WEFT_GANG_WIDTH") || std::getenv("WEFT_MAX_ISA")) return enough;
  for (const auto& [transformation, within_kernels] : demands) {
    if (kernels_ < within_kernels || kernels_with_.contains(transformation) || !is_possible(transformation))
      continue;
    fmt::print("No kernel reached this: {}.\n", transformation);
    enough = false;
  }
  return enough;
}

}  // namespace weft::generator

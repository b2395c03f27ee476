// Writes random kernels, runs them on Weft, and compares the results with those of its own evaluator.
#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <cstdlib>

#include "check.h"
#include "harness/programs.h"
#include "random.h"

namespace weft::generator {
namespace {

constexpr int least_vectorized_percent = 95;

struct Options {
  Recipe first;
  int count = 100;
  bool here = false;
  bool print = false;
  bool shrink = true;
};

/// What the environment does not fix, the seed chooses. Gangs of zero are left to the compiler.
Settings settings_for(uint64_t seed) {
  Random random(~seed);
  const auto choose = [&](const char* name, std::initializer_list<const char*> choices) {
    const char* drawn = random.pick(choices);
    const char* fixed = std::getenv(name);
    return fixed ? fixed : drawn;
  };
  return {choose("WEFT_GANG_WIDTH", {"0", "0", "0", "0", "0", "1", "2", "4", "4", "8", "8", "16", "32"}),
          choose("WEFT_MAX_ISA", {"sse2", "sse4", "avx", "avx2", "avx2", "avx512", "avx512"})};
}

void report(const Recipe& recipe, Verdict verdict, const Options& options) {
  const Settings settings = settings_for(recipe.seed);
  fmt::print("seed {}: {}, with WEFT_GANG_WIDTH={} WEFT_MAX_ISA={} {}\n", recipe.seed, describe(verdict),
             settings.gang_width, settings.instruction_set, recipe.program().options);
  if (is_right(verdict)) return;
  // Each try at a program that hangs would take the whole time allowed.
  const bool shrinks = options.shrink && verdict != Verdict::hang && verdict != Verdict::refused &&
                       verdict != Verdict::undefined;
  const Recipe shown = shrinks ? shrink(recipe, settings, verdict) : recipe;
  fmt::print("{}", shown.program().source());
  if (verdict != Verdict::hang) check(shown, settings, true);
}

int run(const Options& options) {
  int right = 0;
  int vectorized = 0;
  int scalar_by_request = 0;
  int untranslatable = 0;
  for (Recipe recipe = options.first; recipe.seed < options.first.seed + options.count; ++recipe.seed) {
    const Settings settings = settings_for(recipe.seed);
    if (options.print) fmt::print("// seed {}\n{}", recipe.seed, recipe.program().source());
    const Verdict verdict = check(recipe, settings, options.print);
    right += is_right(verdict) ? 1 : 0;
    vectorized += verdict == Verdict::vectorized ? 1 : 0;
    if (verdict == Verdict::untranslatable)
      ++untranslatable;
    else if (is_right(verdict) && settings.gang_width == "1")
      ++scalar_by_request;
    else if (verdict != Verdict::vectorized)
      report(recipe, verdict, options);
  }
  const int candidates = right - scalar_by_request;
  fmt::print("{} of {} kernels are right. Of the {} that were not held to width 1, {} were vectorised.\n",
             right, options.count, candidates, vectorized);
  if (untranslatable != 0) fmt::print("{} could not be translated to SPIR-V.\n", untranslatable);
  return 2 * right > options.count && right + untranslatable == options.count &&
                 100 * vectorized >= least_vectorized_percent * candidates
             ? EXIT_SUCCESS
             : EXIT_FAILURE;
}

}  // namespace
}  // namespace weft::generator

int main(int argc, char** argv) try {
  weft::generator::Options options;
  CLI::App app(
      "Checks Weft on random kernels. Each seed also chooses WEFT_GANG_WIDTH and WEFT_MAX_ISA, unless they "
      "are set.");
  app.option_defaults()->always_capture_default();
  app.add_option("--seed", options.first.seed, "The first seed");
  app.add_option("--count", options.count, "How many kernels")->check(CLI::PositiveNumber);
  app.add_option("--launches", options.first.launches, "How many ranges each kernel runs on")
      ->check(CLI::PositiveNumber);
  app.add_flag("--print", options.print, "Print every kernel and its ranges");
  app.add_flag("!--no-shrink", options.shrink, "Print a kernel that fails as it is");
  app.add_flag("--here", options.here,
               "Check the first seed in this process, with the environment's settings");
  app.add_option("--only-launch", options.first.only_launch, "Make only the launch of this number");
  app.add_option("--without", options.first.left_out, "Leave out the optional parts of these numbers");
  CLI11_PARSE(app, argc, argv);

  weft::test::default_variable("OCL_ICD_VENDORS", WEFT_BUILD_FOLDER "/vendors");
  weft::test::default_variable("WEFT_CACHE", "0");
  return options.here ? weft::generator::check_in_this_process(options.first) : weft::generator::run(options);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return EXIT_FAILURE;
}

// Writes random kernels, runs them on Weft, and compares the results with those of its own evaluator.
#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <cstdlib>

#include "check.h"
#include "coverage.h"
#include "harness/programs.h"
#include "target/host.h"
#include "trial.h"
#include "write/random.h"

namespace weft::generator {
namespace {

/// llvm-spirv 15 refuses `freeze`, which Clang puts in about 4% of the kernels at -O2.
constexpr int most_untranslatable_percent = 8;
/// Shrinking a kernel that hangs takes the whole time allowed at each try.
constexpr int most_seconds_to_shrink_a_hang = 5;

struct Options {
  Recipe first;
  int count = 100;
  int seconds = 120;
  bool here = false;
  bool print = false;
  bool shrink = true;
};

/// The levels of this processor's instruction set. The two newest, which most users have, count twice.
std::vector<std::string> isa_choices() {
  const std::span<const IsaLevel> levels = instruction_set(host_isa).levels;
  std::vector<std::string> names;
  for (size_t i = 0; i < levels.size(); ++i)
    names.insert(names.end(), i + 2 >= levels.size() ? 2 : 1, std::string(levels[i].name));
  return names;
}

/// What the environment does not fix, the seed chooses. Gangs of zero are left to the compiler.
Settings settings_for(uint64_t seed, const Options& options) {
  Random random(~seed);
  const auto choose = [&](const char* name, const std::vector<std::string>& choices) {
    const std::string& drawn = random.pick(choices);
    const char* fixed = std::getenv(name);
    return fixed ? fixed : drawn;
  };
  return {choose("WEFT_GANG_WIDTH", {"0", "0", "0", "0", "0", "0", "0", "1", "2", "4", "8", "16", "32"}),
          choose("WEFT_MAX_ISA", isa_choices()), std::chrono::seconds(options.seconds)};
}

void report(const Recipe& recipe, const Trial& trial, const Options& options) {
  const Settings settings = settings_for(recipe.seed, options);
  const Verdict verdict = trial.verdict;
  fmt::print("seed {}: {}, with WEFT_GANG_WIDTH={} WEFT_MAX_ISA={} {}\n", recipe.seed, describe(verdict),
             settings.gang_width, settings.instruction_set, recipe.program().options);
  const bool shrinks = options.shrink && verdict != Verdict::refused && verdict != Verdict::undefined &&
                       (verdict != Verdict::hang || options.seconds <= most_seconds_to_shrink_a_hang);
  if (verdict == Verdict::untranslatable) {
    fmt::print("{}", trial.output);
  } else if (shrinks) {
    const Recipe smallest = shrink(recipe, settings, verdict);
    fmt::print("{}{}", smallest.program().source(), run_trial(smallest, settings).output);
  } else {
    fmt::print("{}{}", recipe.program().source(), trial.output);
  }
  std::fflush(stdout);
}

int run(const Options& options) {
  int right = 0;
  int untranslatable = 0;
  Coverage coverage;
  for (Recipe recipe = options.first; recipe.seed < options.first.seed + options.count; ++recipe.seed) {
    const Settings settings = settings_for(recipe.seed, options);
    const Program program = recipe.program();
    if (options.print) fmt::print("// seed {}\n{}", recipe.seed, program.source());
    const Trial trial = run_trial(recipe, settings);
    if (options.print) fmt::print("{}", trial.output);
    if (trial.verdict == Verdict::right) {
      ++right;
      coverage.add(trial.output, !program.may_be_scalar && settings.gang_width != "1");
    } else {
      untranslatable += trial.verdict == Verdict::untranslatable ? 1 : 0;
      report(recipe, trial, options);
    }
  }
  coverage.print();
  const bool reaches_enough = coverage.is_enough();
  const bool translates_enough = 100 * untranslatable <= most_untranslatable_percent * options.count;
  if (untranslatable != 0)
    fmt::print("{} could not be translated to SPIR-V{}.\n", untranslatable,
               translates_enough ? "" : ", which is too many");
  fmt::print("{} of {} kernels are right.\n", right, options.count);
  return reaches_enough && translates_enough && right + untranslatable == options.count ? EXIT_SUCCESS
                                                                                        : EXIT_FAILURE;
}

}  // namespace
}  // namespace weft::generator

int main(int argc, char** argv) try {
  using namespace weft::generator;
  Options options;
  CLI::App app(
      "Checks Weft on random kernels. Each seed also chooses WEFT_GANG_WIDTH and WEFT_MAX_ISA, unless they "
      "are set.");
  app.option_defaults()->always_capture_default();
  app.add_option("--seed", options.first.seed, "The first seed");
  app.add_option("--count", options.count, "How many kernels")->check(CLI::PositiveNumber);
  app.add_option("--launches", options.first.launches, "How many ranges each kernel runs on")
      ->check(CLI::PositiveNumber);
  app.add_option(
         "--seconds", options.seconds,
         fmt::format("The time allowed for each kernel. With at most {}, one that hangs is shrunk too",
                     most_seconds_to_shrink_a_hang))
      ->check(CLI::PositiveNumber);
  app.add_flag("--print", options.print, "Print every kernel, its ranges and its variants");
  app.add_flag("!--no-shrink", options.shrink, "Print a kernel that fails as it is");
  app.add_flag("--here", options.here,
               "Check the first seed in this process, with the environment's settings");
  app.add_option("--without-launch", options.first.launches_left_out,
                 "Leave out the launches of these numbers");
  app.add_option("--without", options.first.parts_left_out, "Leave out the optional parts of these numbers");
  CLI11_PARSE(app, argc, argv);

  weft::test::default_variable("OCL_ICD_VENDORS", WEFT_BUILD_FOLDER "/vendors");
  weft::test::default_variable("WEFT_GPU", "0");
  weft::test::default_variable("WEFT_CACHE", "0");
  weft::test::default_variable("WEFT_STRICT", "1");
  weft::test::default_variable("WEFT_HOT_MS", "0");
  weft::test::default_variable("WEFT_LOG", "info");
  weft::test::default_variable("WEFT_THREADS", "2");  // Or merging groups would depend on the machine.
  return options.here ? exit_code_for(check_in_this_process(options.first)) : run(options);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return EXIT_FAILURE;
}

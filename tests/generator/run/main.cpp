// Generates random kernels, runs them on Weft, and compares the results with those of a reference evaluator.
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

/// llvm-spirv 15 rejects the `freeze` instruction, which Clang emits in about 4% of the kernels at -O2.
constexpr int max_untranslatable_percent = 8;
/// A kernel that hangs is shrunk only if the time limit is this short, because each attempt uses all of it.
constexpr int max_seconds_to_shrink_a_hang = 5;

struct Options {
  Recipe first;
  int count = 100;
  int seconds = 120;
  bool here = false;
  bool print = false;
  bool shrink = true;
};

/// Returns the host's ISA levels, to draw from. The two newest are listed twice, because most users have
/// them.
std::vector<std::string> isa_choices() {
  const std::span<const IsaLevel> levels = instruction_set(host_isa).levels;
  std::vector<std::string> names;
  for (size_t i = 0; i < levels.size(); ++i)
    names.insert(names.end(), i + 2 >= levels.size() ? 2 : 1, std::string(levels[i].name));
  return names;
}

/// Draws the gang width and the ISA level from the seed, unless the environment sets them. A width of 0 lets
/// the compiler choose.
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

bool allows_vectors(const Settings& settings) {
  const std::span<const IsaLevel> levels = instruction_set(host_isa).levels;
  const auto cap = std::ranges::find(levels, settings.instruction_set, &IsaLevel::name);
  return settings.gang_width != "1" && (cap == levels.end() || cap->vectors.exists) &&
         detect_processor().target.level().vectors.exists;
}

void report(const Recipe& recipe, const Trial& trial, const Options& options) {
  const Settings settings = settings_for(recipe.seed, options);
  const Verdict verdict = trial.verdict;
  fmt::print("seed {}: {}, with WEFT_GANG_WIDTH={} WEFT_MAX_ISA={} {}\n", recipe.seed, describe(verdict),
             settings.gang_width, settings.instruction_set, recipe.program().options);
  const bool shrinks = options.shrink && verdict != Verdict::build_failed && verdict != Verdict::undefined &&
                       (verdict != Verdict::hang || options.seconds <= max_seconds_to_shrink_a_hang);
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
  int passed = 0;
  int untranslatable = 0;
  Coverage coverage;
  for (Recipe recipe = options.first; recipe.seed < options.first.seed + options.count; ++recipe.seed) {
    const Settings settings = settings_for(recipe.seed, options);
    const Program program = recipe.program();
    if (options.print) fmt::print("// seed {}\n{}", recipe.seed, program.source());
    const Trial trial = run_trial(recipe, settings);
    if (options.print) fmt::print("{}", trial.output);
    if (trial.verdict == Verdict::correct) {
      ++passed;
      coverage.add(recipe.seed, trial.output, !program.may_be_scalar && allows_vectors(settings));
    } else {
      untranslatable += trial.verdict == Verdict::untranslatable ? 1 : 0;
      report(recipe, trial, options);
    }
  }
  coverage.print();
  const bool reaches_enough = coverage.is_enough();
  const bool translates_enough = 100 * untranslatable <= max_untranslatable_percent * options.count;
  if (untranslatable != 0)
    fmt::print("{} kernels could not be translated to SPIR-V{}.\n", untranslatable,
               translates_enough ? "" : ", which is too many");
  fmt::print("{} of {} kernels gave correct results.\n", passed, options.count);
  return reaches_enough && translates_enough && passed + untranslatable == options.count ? EXIT_SUCCESS
                                                                                         : EXIT_FAILURE;
}

}  // namespace
}  // namespace weft::generator

int main(int argc, char** argv) try {
  using namespace weft::generator;
  Options options;
  CLI::App app(
      "Tests Weft with random kernels. Each seed also chooses WEFT_GANG_WIDTH and WEFT_MAX_ISA, unless they "
      "are set.");
  app.option_defaults()->always_capture_default();
  app.add_option("--seed", options.first.seed, "The seed of the first kernel");
  app.add_option("--count", options.count, "The number of kernels, with consecutive seeds")
      ->check(CLI::PositiveNumber);
  app.add_option("--launches", options.first.launches, "The number of NDRanges to run each kernel on")
      ->check(CLI::PositiveNumber);
  app.add_option(
         "--seconds", options.seconds,
         fmt::format("The time limit for each kernel. Kernels that hang are shrunk only if it is at most {}",
                     max_seconds_to_shrink_a_hang))
      ->check(CLI::PositiveNumber);
  app.add_flag("--print", options.print, "Print every kernel, its NDRanges and its variants");
  app.add_flag("!--no-shrink", options.shrink, "Print a failing kernel without shrinking it");
  app.add_flag("--here", options.here,
               "Run only the first seed, in this process and with the environment's settings");
  app.add_option("--without-launch", options.first.launches_left_out,
                 "Skip the launches with these indices (used for shrinking)");
  app.add_option("--without", options.first.parts_left_out,
                 "Remove the kernel's optional parts with these indices (used for shrinking)");
  CLI11_PARSE(app, argc, argv);

  weft::test::default_variable("OCL_ICD_VENDORS", WEFT_BUILD_FOLDER "/vendors");
  weft::test::default_variable("WEFT_GPU", "0");
  weft::test::default_variable("WEFT_CACHE", "0");
  weft::test::default_variable("WEFT_STRICT", "1");
  weft::test::default_variable("WEFT_HOT_MS", "0");
  weft::test::default_variable("WEFT_LOG", "info");
  // The driver's decision to merge work-groups depends on the thread count, which must not vary by machine.
  weft::test::default_variable("WEFT_THREADS", "2");
  return options.here ? exit_code_for(check_in_this_process(options.first)) : run(options);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return EXIT_FAILURE;
}

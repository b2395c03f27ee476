#include "trial.h"

#include <fmt/format.h>

#include <utility>

#include "harness/programs.h"

namespace weft::generator {
namespace {

/// The exit codes of verdicts start here, to differ from those of a process that fails in some other way.
constexpr int first_exit_code = 64;

}  // namespace

const char* describe(Verdict verdict) {
  switch (verdict) {
    case Verdict::correct: return "the results are correct";
    case Verdict::undefined: return "the generator wrote a kernel with undefined behaviour";
    case Verdict::untranslatable: return "Clang and llvm-spirv could not translate the kernel to SPIR-V";
    case Verdict::build_failed: return "the build failed";
    case Verdict::launch_failed: return "a launch failed";
    case Verdict::mismatch: return "the results differ from the evaluator's";
    case Verdict::missed_fault: return "the checks did not report the fault that the evaluator found";
    case Verdict::crash: return "the process crashed";
    case Verdict::hang: return "the time limit was exceeded";
  }
  return "";
}

int exit_code_for(Verdict verdict) { return first_exit_code + static_cast<int>(verdict); }

Trial run_trial(const Recipe& recipe, const Settings& settings) {
  const test::TestFolder folder;
  ProcessCommand command{
      .program = own_path(),
      .arguments = {"--here", fmt::format("--seed={}", recipe.seed),
                    fmt::format("--launches={}", recipe.launches)},
      .environment = {{"WEFT_GANG_WIDTH", settings.gang_width}, {"WEFT_MAX_ISA", settings.instruction_set}},
      .working_folder = folder.path(),
      .output = folder.path() / "output"};
  for (const size_t launch : recipe.launches_left_out)
    command.arguments.push_back(fmt::format("--without-launch={}", launch));
  for (const size_t part : recipe.parts_left_out)
    command.arguments.push_back(fmt::format("--without={}", part));
  const ChildResult child = run_child(test::emulated(command), {settings.time_allowed, UINT64_MAX});

  Trial trial{child.end == ChildEnd::out_of_time ? Verdict::hang : Verdict::crash,
              test::read_text(command.output, /*as_lines=*/true)};
  const int verdict = child.exit_code - first_exit_code;
  if (child.end == ChildEnd::exited && verdict >= 0 && verdict < static_cast<int>(Verdict::crash))
    trial.verdict = static_cast<Verdict>(verdict);
  return trial;
}

Recipe shrink(Recipe recipe, const Settings& settings, Verdict verdict) {
  Program program = recipe.program();
  const auto adopt = [&](Recipe smaller) {
    if (run_trial(smaller, settings).verdict != verdict) return false;
    recipe = std::move(smaller);
    program = recipe.program();
    return true;
  };
  for (size_t launch = program.launches.size(); launch-- > 0 && program.launches.size() > 1;) {
    Recipe smaller = recipe;
    smaller.launches_left_out.push_back(launch);
    adopt(std::move(smaller));
  }
  for (bool shrunk = true; std::exchange(shrunk, false);) {
    for (size_t part = program.optional_parts.size(); part-- > 0;) {
      const bool present = std::ranges::any_of(
          program.optional_parts[part], [&](size_t step) { return !program.steps[step].text.empty(); });
      Recipe smaller = recipe;
      smaller.parts_left_out.push_back(part);
      shrunk |= present && adopt(std::move(smaller));
    }
  }
  return recipe;
}

}  // namespace weft::generator
